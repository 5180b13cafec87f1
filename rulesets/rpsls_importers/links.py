"""Reads links: what a row of a table, or an entry in JSON, says of one gesture against another."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rpsls import Source
from rpsls.present.text import quoted
from rpsls_importers.cells import parse_number, parse_result
from rpsls_importers.draft import Draft, name_key
from rpsls_importers.headings import RESULTS, Damage, Role, damage_of, role_of
from rpsls_importers.pairs import Pairs


class Link(NamedTuple):
    #: The keys of the gesture that it is about, and of the other one.
    own: str
    other: str
    #: The headings or keys that it stands under, with the innermost last.
    keys: tuple[str, ...]
    #: A result, a number or a verb, or "".
    text: str
    place: str
    line: int | None = None
    points: float | None = None

    def result(self) -> int | None:
        """Return 1, -1 or 0 if its keys say that it wins, loses or ties."""
        roles = [role for role in map(role_of, self.keys) if role in RESULTS]
        return RESULTS[roles[-1]] if roles else None


def read_links(links: Sequence[Link], draft: Draft, shape: str) -> Source:
    """Return the ruleset that the links make. The draft already has their gestures."""
    if any(damage_of(key).factor is not None for link in links for key in link.keys):
        links = _as_multipliers(links, draft)
    cells: dict[str, dict[str, str]] = defaultdict(dict)
    by_pair: dict[tuple[str, str], Link] = {}
    settle = ""
    for link in links:
        own, other, keys, text, place, line, points = link
        number, result = parse_number(text), link.result()
        if result is None and not text:
            result, settle = 1, 'Put the lists under a key, "beats" or "loses_to".'
            if keys and role_of(keys[-1]) is not Role.RULES:
                problem = f"{quoted(keys[-1])} does not say who wins, in {place}"
                raise draft.refusal(f'{problem}. Call it "beats" or "loses_to".', line)
        if result is not None:
            if number is not None and number <= 0:
                draft.error(f"{quoted(text)} in {place} is not a win's points, above 0.", line)
            if result == 1 and text and number is None:
                draft.add_win(own, text, other, place, line, points or 1)
            else:
                draft.add(own, other, result * (points or number or 1), place, line)
        elif points and number is None:
            said = {own: 1, other: -1}.get(name_key(text)) or (parse_result(text) or [None])[0]
            if said is None:
                draft.add_verb(own, text, other, place, line, points)
            else:
                draft.add(own, other, said * points, place, line)
        else:
            is_taken = any(damage_of(key).is_dealt is False for key in keys)
            a, b = (other, own) if is_taken else (own, other)
            earlier = by_pair.setdefault((a, b), link)
            if name_key(cells[a].setdefault(b, text)) != name_key(text):
                draft.error(f"{earlier.place} and {place} disagree about {a} against {b}.", line)

    def locate(a: str, b: str) -> tuple[str, int | None]:
        link = by_pair.get((a, b)) or by_pair.get((b, a))
        return (link.place, link.line) if link else (f"{a} against {b}", None)

    if cells:
        shape = f"{shape}, with {Pairs(cells, locate, draft).read()}"
    return draft.to_source(shape, settle=settle)


def _as_multipliers(links: Sequence[Link], draft: Draft) -> list[Link]:
    """Turn links under keys such as "weak" and "half_damage_to" into the cells of a type chart."""
    are_attacks = _are_attacks(links)
    cells = []
    for link in links:
        factor, is_dealt = _damage(link, are_attacks)
        if factor is None or is_dealt is None:
            raise draft.refusal(
                f"{link.place} does not say how much damage is meant, or who deals it. Use keys "
                "such as double_damage_to and half_damage_from.",
                link.line,
            )
        a, b = link[:2] if is_dealt else link[1::-1]
        cells.append(Link(a, b, (), f"{factor:g}x", link.place, link.line))
    return cells


def _are_attacks(links: Sequence[Link]) -> bool | None:
    """Whether "weak" and "immune" are about a type's own attacks, or None if nothing shows that."""
    strong = {link[:2] for link in links if link.result() == 1}
    weak = {(link.other, link.own) for link in links if link.result() == -1}
    # Beside "strengths", "weaknesses" may be where a type is hurt, or where it attacks badly. The
    # first would list the same pairs as the strengths do, a type against itself included.
    if strong and any(a == b for a, b in weak - strong):
        return True
    has_defence = any(damage_of(key).is_dealt is False for link in links for key in link.keys)
    return False if not strong or weak == strong or has_defence else None


def _damage(link: Link, are_attacks: bool | None) -> Damage:
    damages = [damage_of(key) for key in link.keys]
    factors = [parse_number(link.text), *(damage.factor for damage in damages)]
    factor = next((factor for factor in factors if factor is not None), None)
    is_dealt = next((each.is_dealt for each in damages if each.is_dealt is not None), None)
    if factor is None and link.result() == 1:
        return Damage(2, is_dealt=True)
    if factor is None and link.result() == -1:
        is_attack = any(damage.is_dealt for damage in damages[:-1]) or are_attacks
        return Damage(0.5 if is_attack else 2, is_attack)
    # "Immune" by itself goes the same way as "weak".
    return Damage(factor, are_attacks if is_dealt is None and factor == 0 else is_dealt)
