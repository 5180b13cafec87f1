"""Migrates a store of format 1, which spread each match over a room's state and two tables.

The tables are merged when the store is opened. Each match becomes a record when its room is next
opened, since that takes the game's plugin, and a plugin that is missing today must cost no room.
"""

import json
from typing import Any

from rpsls import Catalogue, Match

PROBE = """
SELECT owner, expires, ruleset, state, digest, rulesets.json, seat, place, text, stand_in,
  records.json
FROM rooms JOIN moves USING (code) JOIN records USING (code), rulesets
"""
BEFORE = "ALTER TABLE rooms RENAME TO old_rooms; DROP INDEX expiry;"
# A room in which anything was played gets the 30 days that it would have had in format 2.
AFTER = """
INSERT INTO rooms SELECT
  code, owner,
  expires + 30 * 86400 * (records.json NOT NULL OR code IN (SELECT code FROM moves)),
  state,
  json_object('ruleset', rulesets.json, 'moves', json((
    SELECT json_group_array(json_array(place, seat, text, stand_in))
    FROM moves WHERE moves.code = old_rooms.code))),
  records.json
FROM old_rooms JOIN rulesets ON digest = ruleset LEFT JOIN records USING (code);
DROP TABLE moves; DROP TABLE records; DROP TABLE rulesets; DROP TABLE old_rooms;
"""


def as_record(state: dict[str, Any], merged: dict[str, Any], catalogue: Catalogue) -> str:
    """Return the record of a room's match. The earliest stores lack some of the state's keys."""
    first, second = state["seats"]
    bots = [None, None]
    if state["against"] != "human":
        bots[state.get("computer", 0 if second and not first else 1)] = state["against"]
    match = Match(
        catalogue.load(json.loads(merged["ruleset"])),
        seed=state["seed"],
        names=state["names"],
        bots=bots,
        best_of=state["best_of"],
        rounds=state["rounds"],
    )
    texts: list[list[str]] = [[], []]
    stood_in: list[list[int]] = [[], []]
    for place, seat, text, stand_in in sorted(merged["moves"]):
        texts[seat].append(text)
        if stand_in:
            stood_in[seat].append(place)
    match.replay(texts, stood_in)
    if state.get("resigned") is not None:
        match.resign(state["resigned"])
    if state.get("forfeited") is not None:
        match.forfeit(state["forfeited"])
    match.earlier_players = [tuple(player) for player in state.get("earlier_players", ())]
    return match.to_json()
