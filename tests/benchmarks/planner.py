"""The planner at five well-known games, and beside OpenSpiel's Python MCTS bot."""

import statistics
import sys
import time

import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts

import rpsls
from tests.benchmarks.measure import target
from tests.support.classics import CLASSICS, CONNECT_FOUR, LIARS_DICE, NOUGHTS, winner_of
from tests.support.examples import GOOFSPIEL, NIM
from tests.support.games import catalogue_with

MATCHES = int(sys.argv[1]) if len(sys.argv) > 1 else 40


def results(catalogue, game, opponent, matches=MATCHES):
    """The percentages that the planner wins and loses, from each seat in turn."""
    won = lost = 0
    for seed in range(matches):
        seat = seed % 2
        bots = {seat: catalogue.bot("planner", game, seed)}
        bots[1 - seat] = catalogue.bot(opponent, game, seed + 1000)
        winner = winner_of(game, bots, seed)
        if winner == seat:
            won += 1
        elif winner is not None:
            lost += 1
    return 100 * won / matches, 100 * lost / matches


def timed(job, *arguments):
    started = time.process_time()
    return job(*arguments), time.process_time() - started


def beside_open_spiel():
    """Its count of simulations is set after each move so that its time keeps up with ours."""
    game, score, ours, theirs = pyspiel.load_game("connect_four"), 0, [], []
    simulations = 1000.0
    for seed in range(MATCHES):
        dice, seat = np.random.RandomState(seed), seed % 2
        rival = mcts.MCTSBot(game, 2, 1, mcts.RandomRolloutEvaluator(1, dice), random_state=dice)
        match, state = rpsls.Match(CONNECT_FOUR), game.new_initial_state()
        planner = CLASSICS.bot("planner", CONNECT_FOUR, seed)
        while match.waiting:
            if match.waiting[0] == seat:
                move, took = timed(planner.choose, match.view(seat), match.moves(seat))
                ours.append(took)
            else:
                rival.max_simulations = max(round(simulations), 50)
                move, took = timed(rival.step, state)
                theirs.append(took)
                simulations *= 1.05 if sum(theirs) < sum(ours) else 0.95
            match.submit(match.waiting[0], move)
            state.apply_action(move)
        score += {seat: 1, None: 0.5}.get(match.outcome.winner, 0)
    print(f"Seconds a move: {statistics.fmean(ours):.2f} and {statistics.fmean(theirs):.2f}")
    target("Connect Four, % of the points", 100 * score / MATCHES, at_least=50)


if __name__ == "__main__":
    for opponent in ("random", "planner"):
        lost = results(CLASSICS, NOUGHTS, opponent)[1]
        target(f"Noughts and crosses, % lost to {opponent}", lost, at_most=0)
    examples = catalogue_with(NIM, GOOFSPIEL)
    for name, least in (("nim", 90), ("goofspiel", 70)):
        won = results(examples, examples.load(name), "random")[0]
        target(f"{name}, % won against random", won, at_least=least)
    won = results(CLASSICS, LIARS_DICE, "random", 5 * MATCHES)[0]
    target("Liar's Dice, % won against random", won, at_least=90)
    beside_open_spiel()
