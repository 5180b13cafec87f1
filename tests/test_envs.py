"""The environments pass their libraries' own checks, and pay what the rules say."""

import copy
import pickle
import time
import warnings
from importlib import import_module

import psutil
import pytest

import rpsls
from tests.support.classics import LiarsDice
from tests.support.command import ROOT
from tests.support.games import plugin

pytest.importorskip("pettingzoo", reason="the extra rl is not installed")
import gymnasium
from gymnasium.utils.env_checker import check_env

from rpsls import envs

with warnings.catch_warnings(action="ignore"):
    from pettingzoo import test as zoo
    from pettingzoo.utils import aec_to_parallel

GAMES = ["glico", "rpsls", "hidden-threat", "hidden-threat-simple"]


# PettingZoo's checks offer advice as warnings, such as against a dict for a mask.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", GAMES)
def test_pettingzoos_checks(game):
    zoo.api_test(envs.env(game), 300)
    zoo.parallel_api_test(envs.parallel_env(game), 300)
    zoo.seed_test(lambda: envs.env(game), 100)


@pytest.mark.parametrize("name", ["RPSLS", "Classic", "HiddenThreat", "HiddenThreatSimple"])
def test_gymnasiums_check(name):
    check_env(gymnasium.make(f"rpsls/{name}-v0", render_mode="ansi").unwrapped)


def test_a_round_pays_its_points_and_is_seen_from_each_side():
    env = envs.parallel_env("glico", rounds=2, history=2)
    env.reset(seed=1)
    env.step({"player_0": 0, "player_1": 2})
    seen, rewards, _, over, _ = env.step({"player_0": 0, "player_1": 1})
    assert (rewards, all(over.values())) == ({"player_0": -6, "player_1": 6}, True)
    assert seen["player_1"].tolist() == [0, 1, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0]
    assert "Paper covers rock" in env.render()


def test_the_second_to_act_does_not_see_the_first_move():
    env = envs.env("classic")
    env.reset()
    env.step(1)
    assert not env.last()[0].any()


def test_an_illegal_action_is_never_swapped_for_another():
    env = envs.gym_env("hidden-threat", "ensign")
    _, info = env.reset(seed=1)
    with pytest.raises(rpsls.IllegalMove, match="An action is from 0"):
        env.step(-1)
    _, reward, over, _, info = env.step(info["action_mask"].argmin())
    assert (reward, over, info["illegal_action"]) == (-1, True, True)


@pytest.mark.parametrize("seed", range(5))
def test_every_legal_card_move_has_an_action(seed):
    env = envs.gym_env("hidden-threat", ["ensign", "random"])
    (_, info), over = env.reset(seed=seed), False
    env.action_space.seed(seed)
    while not over:
        seen, reward, over, _, info = env.step(env.action_space.sample(info["action_mask"]))
        assert seen in env.observation_space
    assert (abs(reward), info["illegal_action"]) == (1, False)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_plugins_own_encoding(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docs" / "examples" / "goofspiel")
    game = rpsls.Catalogue([import_module("rpsls_goofspiel")]).load("goofspiel")
    zoo.parallel_api_test(envs.parallel_env(game, rounds=13), 50)


def test_an_agent_gets_both_fleets_of_the_card_game():
    env, screens = envs.gym_env("hidden-threat", render_mode="ansi"), []
    for seed in range(12):
        env.reset(seed=seed)
        screens.append(env.render())
    assert {"(blue): " in screen for screen in screens} == {True, False}


def pickled(env):
    return pickle.loads(pickle.dumps(env))


def play(env, steps):
    """What the agent sees and earns by always taking its first legal action, across resets."""
    seen = []
    for _ in range(steps):
        observation, reward, *ending, _ = env.step(env.unwrapped.action_masks().argmax())
        seen.append((observation.tolist(), reward))
        if any(ending):
            env.reset()
    return seen


@pytest.mark.parametrize("clone", [pickled, copy.deepcopy])
@pytest.mark.parametrize(
    ("name", "against"), [("RPSLS", "random"), ("RPSLS", "oracle"), ("HiddenThreat", "ensign")]
)
def test_a_copy_made_in_mid_episode_plays_on_as_the_original_does(clone, name, against):
    env = clone(gymnasium.make(f"rpsls/{name}-v0", against=against))
    env.reset(seed=3)
    play(env, 7)
    twin = clone(env)
    assert play(twin, 150) == play(env, 150)


@pytest.mark.parametrize("clone", [pickled, copy.deepcopy])
def test_a_copy_keeps_a_hidden_move(clone):
    env = envs.env("glico")
    env.reset()
    env.step(0)
    twin = clone(env)
    twin.step(1)
    env.step(2)
    assert (twin.rewards["player_0"], env.rewards["player_0"]) == (-6, 3)


def test_a_copy_of_a_bot_object_has_luck_of_its_own():
    env = envs.gym_env("rpsls", rpsls.bot("random", rpsls.load("rpsls"), seed=1))
    env.reset(seed=1)
    play(env, 3)
    twin = copy.deepcopy(env)
    assert play(twin, 30) == play(env, 30)


def ends(process):
    """A zombie has ended too: its parent collects it later."""
    for _ in range(100):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.1)
    return False


def test_a_bot_from_a_file_is_copied_with_its_memory_and_ends_on_close(tmp_path):
    file = tmp_path / "cycle.py"
    file.write_text(
        "import itertools\n"
        "turns = itertools.count()\n"
        "def choose(view, moves):\n"
        "    return moves[next(turns) % 3]\n"
    )
    env = envs.gym_env("classic", file)
    env.reset(seed=1)
    env.step(0)
    for twin in (pickled(env), copy.deepcopy(env)):
        before = set(psutil.Process().children(recursive=True))
        # Rock meets paper, scissors and rock.
        assert [twin.step(0)[1] for _ in range(3)] == [-1, 1, 0]
        started = set(psutil.Process().children(recursive=True)) - before
        # The process that starts bots may be new too. It is the bot's parent, and it stays.
        process = max(started, key=lambda process: len(process.parents()))
        twin.close()
        assert ends(process)
    env.close()


@pytest.mark.filterwarnings("ignore:.*render_mode")
def test_asking_for_pictures_raises_the_error_on_which_stable_baselines_retries():
    with pytest.raises(TypeError, match="render_mode"):
        gymnasium.make("rpsls/RPSLS-v0", render_mode="rgb_array")


@pytest.mark.parametrize(("given", "truncate"), [({}, True), ({"truncate": False}, False)])
def test_the_round_limit_is_truncation_by_default(given, truncate):
    options = {"game": "glico", "rounds": 1, **given}
    for env in (envs.parallel_env(**options), aec_to_parallel(envs.env(**options))):
        env.reset()
        _, rewards, terminated, truncated, _ = env.step({"player_0": 0, "player_1": 1})
        assert rewards == {"player_0": -6, "player_1": 6}
        assert (terminated["player_1"], truncated["player_1"]) == (not truncate, truncate)
        assert not env.agents
    env = envs.gym_env(**options)
    env.reset()
    assert env.step(0)[2:4] == (not truncate, truncate)


@pytest.mark.parametrize("make", [envs.env, envs.parallel_env, envs.gym_env])
def test_a_step_before_a_reset_says_what_to_do(make):
    with pytest.raises(rpsls.RpslsError, match=r"Call reset\(\) before"):
        make().step(0)


class Dilemma:
    """Axelrod's payoffs plus the ruleset's ``bonus``. Action 2 is never legal."""

    def __init__(self, source):
        self.source = source

    def start_rounds(self, chance, length):
        return length.rounds, (0, 0)

    def to_move(self, state):
        return (0, 1) if state[0] else ()

    def view(self, state, seat):
        return state

    def moves(self, state, seat):
        return "C", "D"

    def step(self, state, moves, chance):
        left, points = state
        payoffs = {"CC": (3, 3), "CD": (0, 5), "DC": (5, 0), "DD": (1, 1)}[moves[0] + moves[1]]
        bonus = self.source.table["bonus"]
        return left - 1, (points[0] + payoffs[0] + bonus, points[1] + payoffs[1])

    def points_so_far(self, state):
        return state[1]

    def outcome(self, state):
        return None if state[0] else rpsls.Outcome(None, state[1])


def encode_dilemma(game, history):
    return rpsls.Encoding("CDX", 1, lambda view, moves, numbers: None)


def dilemma(scoring, bonus=0, score=None):
    options = {"keys": ["bonus"], "encoding": encode_dilemma, "scoring": scoring, "score": score}
    family = rpsls.Family("dilemma", Dilemma, **options)
    game = rpsls.Catalogue([plugin(games=[family])]).load({"game": "dilemma", "bonus": bonus})
    env = envs.parallel_env(game, rounds=10)
    env.reset(seed=1)
    return env


@pytest.mark.parametrize(
    ("scoring", "expected"), [("own", [(3, 3), (0, 5)]), ("net", [(0, 0), (-5, 5)])]
)
def test_a_family_chooses_between_own_and_net_points(scoring, expected):
    env = dilemma(scoring)
    first = env.step({"player_0": 0, "player_1": 0})[1]
    second = pickled(env).step({"player_0": 0, "player_1": 1})[1]
    assert [tuple(first.values()), tuple(second.values())] == expected


@pytest.mark.parametrize("scoring", ["own", "net"])
@pytest.mark.parametrize("bonus", [-1000, 0, 1000])
def test_an_illegal_action_is_no_way_out_of_a_losing_match(scoring, bonus):
    def total(first_action, later_action):
        env = dilemma(scoring, bonus)
        earned = env.step({"player_0": first_action, "player_1": 1})[1]["player_0"]
        while env.agents:
            earned += env.step({"player_0": later_action, "player_1": 1})[1]["player_0"]
        return earned

    assert total(2, 1) < total(1, 1)
    assert total(2, 2) < total(1, 1)


def test_points_that_are_paid_as_they_come_add_up_to_the_familys_score():
    env = dilemma("net", score=lambda view, outcome: outcome.points[0] / 2)
    rewards = [env.step({"player_0": 1, "player_1": 0})[1]["player_0"] for _ in range(10)]
    assert (rewards[0], sum(rewards)) == (5, 25)


def test_a_familys_score_is_the_reward_and_an_illegal_action_is_no_cheap_way_out():
    family = rpsls.Family(
        "dice",
        LiarsDice,
        score=lambda view, outcome: -7 if outcome.winner else 7,
        encoding=lambda game, history: rpsls.Encoding(("liar", *game.BIDS), 1, lambda *_: None),
    )
    env = envs.env(rpsls.Catalogue([plugin(games=[family])]).load({"game": "dice"}))
    # The first player bids six sixes, and then the second can only call.
    for reply, expected in [(0, (-7, 7)), (1, (-7, -1))]:
        env.reset(seed=1)
        env.step(36)
        env.step(reply)
        assert tuple(env.rewards.values()) == expected
        assert all(env.terminations.values())
    env.reset(seed=1)
    env.step(0)
    assert (env.rewards["player_0"], env.terminations["player_0"]) == (-1, False)


def test_the_opponent_may_be_a_function():
    env = envs.gym_env("classic", against=lambda view, moves: "scissors")
    env.reset(seed=1)
    assert [env.step(action)[1] for action in (0, 1, 2)] == [1, -1, 0]
