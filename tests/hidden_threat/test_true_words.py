"""Help, previews and reasons must agree with what ``step`` does, in positions from random play."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rpsls
from rpsls_hidden_threat.moves import Action
from rpsls_hidden_threat.presenting.sentences import in_brief, sentence
from rpsls_hidden_threat.presenting.teaching import card_help, preview, reason
from tests.support.cards import FULL, SIMPLE
from tests.support.cards import position as match_holding


def number(pattern, text):
    """The number that the text gives in this phrase, or None if it has no such phrase."""
    found = re.search(pattern, text)
    return int(found[1]) if found else None


def names_in(text, game):
    return {ship.name for ship in game.variant.fleet if ship.name in text}


class Position:
    """A state, and what ``step`` makes of each legal move in it."""

    def __init__(self, game, state):
        self.game, self.seat = game, state.mover
        self.view = game.view(state, self.seat)
        self.after = {
            move: game.step(state, {self.seat: move}, rpsls.Chance(0))
            for move in game.moves(state, self.seat)
        }

    def event(self, move):
        return self.after[move].log[-1]

    def view_after(self, move):
        return self.game.view(self.after[move], self.seat)

    def events_of(self, card):
        return [self.event(move) for move in self.after if move.card == card]


def check_attack(position, move, shown):
    event, spot = position.event(move), position.view_after(move).theirs.spot(move.cell)
    assert ("sinks the" in shown) == event.sunk
    assert ("shield" in shown) == (event.damage > event.hull_damage)
    assert ("breaks" in shown) == (event.shields_broken > 0 and not spot.shields)
    assert (number(r"leaving (\d+)", shown) or 0) == spot.shielding
    if spot.shields:
        assert number(r"does (\d+)", shown) == event.damage
    elif event.hull_damage and not event.sunk:
        assert number(r"does (\d+)", shown) == event.hull_damage
        assert number(r"(\d+) more would sink", shown) == spot.to_sink
    brief = in_brief(event)
    if not event.sunk:
        assert (number(r"hit for (\d+)", brief) or 0) == event.hull_damage
        assert ("shield" in brief) == (event.damage > event.hull_damage)


def check_search(position, move, shown, why):
    # Any face-down card may be any of them, so the words must cover all of their results.
    searches = [event for event in position.events_of(move.card) if event.revealed]
    found = {event.ship.name: event.damage for event in searches if event.ship}
    hurt = {name for name, damage in found.items() if damage}
    assert ("open sea" in shown) == ("has been found" in why) == (not found)
    assert (number(r"does (\d+)", shown) or 0) == max(found.values(), default=0)
    if "if it is a ship" in shown:
        assert names_in(shown, position.game) == set(found) - hurt
    else:
        assert names_in(shown, position.game) == hurt
    if found:
        assert f"chance of a ship is {len(found)} in {len(searches)}" in why
    if "saves your red" in why:
        assert any(card.is_red for card in position.view.hand)


def check_other_move(position, move, shown, why):
    before, after = position.view, position.view_after(move)
    if move.cell:
        then, now = after.mine.spot(move.cell).to_sink, before.mine.spot(move.cell).to_sink
        assert f"take {then} damage to sink, not {now}." in shown
    goes_on = after.to_move == position.seat
    assert not (goes_on and "no card to play" in sentence(position.event(move), "AB"))
    if move.action in (Action.PLAY_TWO, Action.REPAIR):
        assert ("play again" in why) == goes_on
    elif move.action is Action.MEND:
        assert (after.owed, after.hand) == (before.owed, before.hand)
    elif move.action is Action.DRAW_THREE and goes_on:
        assert (number(r"draw (\d+)", why) or 0) == len(after.hand) - len(before.hand) + 1


def check_help(position, card):
    help_text, events = card_help(card, position.view), position.events_of(card)
    actions = {event.move.action for event in events}
    assert ("Turns over" in help_text) == any(event.revealed for event in events)
    assert (number(r"(\d+) damage to", help_text) or 0) == max(
        (e.damage for e in events), default=0
    )
    assert ("Lay it" in help_text) == (Action.SHIELD in actions)
    assert ("take a peg card off" in help_text) == (Action.REPAIR in actions)
    assert ("any of your white" in help_text) == (Action.DISCARD in actions)
    for phrase, action in (("two more", Action.PLAY_TWO), ("play again", Action.REPAIR)):
        assert (phrase in help_text) == any(
            e.move.action is action and not e.lapsed for e in events
        )

    hurt = {event.ship.name for event in events if event.damage}
    sunk = {spot.ship.name for spot in position.view.theirs.grid if spot.sunk}
    spared = {ship.name for ship in position.game.variant.fleet} - hurt - sunk
    if "damage to the" in help_text:
        assert names_in(help_text, position.game) == hurt
    elif hurt:
        assert names_in(help_text, position.game) == spared


@pytest.mark.parametrize("game", [SIMPLE, FULL], ids=["simple", "full"])
@settings(max_examples=12)
@given(seed=st.integers(0, 2**32))
def test_help_previews_and_reasons_say_what_step_does(game, seed):
    chance = rpsls.Chance(seed)
    state = game.start(chance)
    while game.to_move(state):
        position = Position(game, state)
        for card in set(position.view.hand):
            check_help(position, card)
        for move in position.after:
            words = preview(move, position.view), reason(move, position.view)
            assert words[0].partition(": ")[2] in words[1]
            if move.action is not Action.FIRE:
                check_other_move(position, move, *words)
            elif position.event(move).revealed:
                check_search(position, move, *words)
            else:
                check_attack(position, move, words[0])
        state = game.step(state, {state.mover: chance.choice(list(position.after))}, chance)


@pytest.mark.parametrize(
    ("hand", "task"),
    [("shield w", "play one card"), ("shield", "no card can be played, so redraw")],
)
def test_the_status_asks_only_for_what_is_possible(hand, task):
    scene = rpsls.Sitting.resume(match_holding(hand)).screen_for(0).scene()
    assert scene.status == f"Your turn (blue): {task}."
