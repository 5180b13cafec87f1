"""Finds the rules about some named gestures among other text, and never takes a guess for one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, pairwise

from rpsls import Gesture, Problem, RpslsError, RulesetError, Source
from rpsls.gestures.gesture import Lexicon, spellings
from rpsls.gestures.reading import wording
from rpsls.gestures.reading.names import tokens_of
from rpsls.gestures.reading.reader import gesture_entry, read_ruleset
from rpsls.gestures.reading.sentences import SentenceReader, UnclearSentence, Win, clear_win
from rpsls.present.text import capitalised, fold, listed
from rpsls_importers.draft import Draft, is_classic_backwards
from rpsls_importers.lists import NotAList, has_arrow, sentences_in
from rpsls_importers.pages import Line
from rpsls_importers.writing import Pair, parse_gestures

_MAX_SENTENCE_LENGTH = 1000
_MAX_UNCLEAR_WORDS = 4
_PART_END = re.compile(r"[:()|→⇒\"“”]|\s[-–—=]+>?\s")
_DOUBT = re.compile(r"(?i)\?$|\b(myth|wrong(ly)?|false|incorrect(ly)?|mistake)\b|\bbug:")
_PASSIVE = re.compile(r"(?:is|are|gets?) (\w+) by(?: the| an?)?")
# GitHub's way to write an emoji
_EMOJI_CODE = re.compile(r":[a-z][a-z0-9_]{0,40}:")


class Unsettled(RulesetError):
    """Some pairs have no rule that is certain. ``source`` has the rules of the others."""

    def __init__(self, source: Source, pairs: list[Pair]) -> None:
        names = listed([f"{a} against {b}" for a, b in pairs], most=30)
        super().__init__(source.file, [Problem(None, f"No clear rule was found for {names}.")])
        self.source = source
        self.pairs = pairs


def read_prose(
    names: Sequence[str],
    tables: Sequence[Callable[[Draft], Source]],
    lines: Iterable[Line],
    new_draft: Callable[[], Draft],
    *,
    is_whole_file: bool,
) -> Source:
    """Return the rules that the tables and the lines give for these gestures.

    Raises:
        Unsettled: They give a rule for only some of the pairs.
        RulesetError: They give none.
    """
    gestures = parse_gestures(names)
    clear: list[Win] = []
    ties: set[frozenset[Gesture]] = set()
    refusals = []
    for read in tables:
        try:
            _read_table(read, new_draft(), gestures, clear, ties, is_whole_file=is_whole_file)
        except (RpslsError, NotAList) as error:
            refusals.append(error)
    stated = list(_wins_in(lines, gestures))
    wins = _agreed([*clear, *(win for win in stated if win.is_clear)])
    ties -= {_pair(win) for win in (*clear, *stated) if win.is_clear}
    wins = _with_confirmed(wins, [win for win in stated if not win.is_clear], gestures, ties)
    if is_classic_backwards(win[:2] for win in wins):
        # Some people draw an arrow towards the winner.
        wins = [win for win in wins if win.is_clear and not has_arrow(win.says)]

    draft = new_draft()
    if not wins:
        if refusals and isinstance(refusals[0], RulesetError):
            raise refusals[0]
        raise draft.refusal(
            f"No clear rule about {listed(gestures)} was found. Spell the names as the file does. "
            'A rule reads like "Rock crushes scissors".'
        )
    table = {
        "gestures": [*map(gesture_entry, gestures)],
        "rules": [_rule_table(win) for win in wins],
        "ties": [[a, b] for a, b in combinations(gestures, 2) if frozenset((a, b)) in ties],
    }
    source = Source(
        table, draft.file, read_as=f"Read the rules about {listed(gestures)}.", lines={}
    )
    if missing := _missing(gestures, wins, ties):
        raise Unsettled(source, missing)
    return source


def _read_table(
    read: Callable[[Draft], Source],
    draft: Draft,
    gestures: Sequence[Gesture],
    wins: list[Win],
    ties: set[frozenset[Gesture]],
    *,
    is_whole_file: bool,
) -> None:
    """Add a table's results for the pairs of these gestures that it has."""
    draft.expected = {*map(fold, gestures)}
    game = read_ruleset(read(draft))
    lexicon = Lexicon(game.gestures)
    known = {gesture: same for gesture in gestures if (same := lexicon.exact(gesture))}
    for a, b in combinations(known, 2):
        verdict = game.judge(known[a], known[b])
        if verdict.winner is not None:
            winner, loser = (b, a) if verdict.winner else (a, b)
            wins.append(Win(winner, loser, verdict.sentence, points=verdict.points))
        # A table among other text may only give examples.
        elif is_whole_file or draft.has_result(fold(known[a]), fold(known[b])):
            ties.add(frozenset((a, b)))


def _wins_in(lines: Iterable[Line], gestures: Sequence[Gesture]) -> Iterator[Win]:
    lines = list(lines)
    by_spelling = {fold(word): gesture for gesture in gestures for word in spellings(gesture)}
    reader = SentenceReader(_other_forms(by_spelling, lines) | by_spelling)
    for line in lines:
        # A gesture's name may stand above its wins, as a heading or the start of a list.
        above = line.parent if len(reader.finder.split(line.parent[:100])[0]) == 1 else ""
        for sentence in sentences_in(line.text):
            if len(sentence) <= _MAX_SENTENCE_LENGTH and not _DOUBT.search(sentence):
                yield from _wins_in_sentence(reader, sentence, above)


def _other_forms(by_spelling: Mapping[str, Gesture], lines: list[Line]) -> dict[str, Gesture]:
    """Return each name's plural or singular, and its inflections in the text, such as "бумагу"."""
    forms = {}
    by_stem = defaultdict(set)
    for name, gesture in by_spelling.items():
        forms[name[:-1] if name.endswith("s") else f"{name}s"] = gesture
        by_stem[name].add(gesture)
        by_stem[name[:-1]].add(gesture)
    # In English, two more letters make another word: a rocket is no rock.
    words = {word for line in lines for word in tokens_of(fold(line.text)) if not word.isascii()}
    for word in words:
        found = {gesture for n in (1, 2) if len(word) - n > 2 for gesture in by_stem[word[:-n]]}
        if len(found) == 1:
            forms[word] = found.pop()
    return forms


def _wins_in_sentence(reader: SentenceReader, sentence: str, above: str) -> list[Win]:
    if len(reader.finder.split(without_emoji := _EMOJI_CODE.sub("", sentence))[0]) > 1:
        sentence = without_emoji
    names, gaps = reader.finder.split(sentence)
    if not names:
        return []
    if len(names) == 2 and gaps[:2] == ["", ","]:
        # In some languages the verb comes last, and a comma follows the subject.
        sentence = sentence.replace(",", "", 1)
    wins = _read(reader, sentence)
    if above and not wins:
        wins = _read(reader, f"{above} {sentence}")
    parts = _PART_END.split(sentence)
    if len(parts) > 1 and not any(win.is_clear for win in wins):
        wins += [win for part in parts for win in _read(reader, part)]
    if not wins or len(parts) > 1:
        wins += _guesses(names, gaps)
    return [win for win in wins if win.winner is not win.loser]


def _guesses(names: list[Gesture], gaps: list[str]) -> Iterator[Win]:
    """Yield a win for each clear verb before a name, in a sentence that says other things too."""
    subject = names[0]
    for (previous, name), gap in zip(pairwise(names), gaps[1:], strict=False):
        # In "rock beats scissors but loses to paper", the second verb is still about rock.
        link = wording.parse_link(gap)
        subject = subject if link.has_connector and link.verb else previous
        yield from _among_other_words(subject, link.verb, name)


def _among_other_words(first: Gesture, between: str, second: Gesture) -> list[Win]:
    says = f"{first.label} {between} {second}"
    win = clear_win(first, between, second, says)
    if passive := _PASSIVE.fullmatch(between):
        win = win or clear_win(second, passive[1], first, says)
    return [win._replace(is_clear=False)] if win else []


def _read(reader: SentenceReader, sentence: str) -> list[Win]:
    """Return the sentence's wins, unless it is too far from a rule even for a guess."""
    with suppress(UnclearSentence):
        wins = reader.read(sentence.strip(" ,;.!。"))
        names, gaps = reader.finder.split(sentence)
        if len(names) > 2 or wins[0].is_clear:
            return [win._replace(says=capitalised(win.says)) for win in wins]
        if guess := _among_other_words(names[0], gaps[1], names[1]):
            return guess
        words = gaps[1].split()
        is_short = len(words) <= _MAX_UNCLEAR_WORDS and wording.CONNECTORS.isdisjoint(words)
        if is_short and wording.adds_nothing(gaps[0]):
            return wins
    return []


def _pair(win: Win) -> frozenset[Gesture]:
    return frozenset(win[:2])


def _agreed(wins: Iterable[Win]) -> list[Win]:
    """Return the first win for each pair about which all of these agree."""
    by_pair = defaultdict(list)
    for win in wins:
        by_pair[_pair(win)].append(win)
    return [
        max(same, key=lambda win: win.points is not None)
        for same in by_pair.values()
        if len({win.winner for win in same}) == 1
    ]


def _with_confirmed(
    wins: list[Win], guesses: list[Win], gestures: Sequence[Gesture], ties: set[frozenset[Gesture]]
) -> list[Win]:
    """Add the guesses for the other pairs, if that makes a whole game and it is balanced."""
    settled = {*map(_pair, wins), *ties}
    every = [*wins, *_agreed(win for win in guesses if _pair(win) not in settled)]
    is_balanced = Counter(win.winner for win in every) == Counter(win.loser for win in every)
    return every if is_balanced and not _missing(gestures, every, ties) else wins


def _missing(
    gestures: Sequence[Gesture], wins: list[Win], ties: set[frozenset[Gesture]]
) -> list[Pair]:
    settled = {*map(_pair, wins), *ties}
    return [pair for pair in combinations(gestures, 2) if frozenset(pair) not in settled]


def _rule_table(win: Win) -> dict[str, object]:
    rule: dict[str, object] = {"winner": win.winner.name, "loser": win.loser.name, "says": win.says}
    return rule if win.points in (None, 1) else {**rule, "points": win.points}
