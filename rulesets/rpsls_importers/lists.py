"""Reads a list that has nothing in it but rules, and whose rules make a whole game.

The names are the words around the verbs. They are right only if every line is then a rule about
nothing else, and every pair of them has a rule.
"""

import re
from collections.abc import Iterator, Sequence

from rpsls import RulesetError, Source
from rpsls._engine.toml import Place
from rpsls.gestures.gesture import spellings
from rpsls.gestures.reading import wording
from rpsls.gestures.reading.names import NameFinder, tokens_of
from rpsls.gestures.reading.reader import read_ruleset
from rpsls.gestures.reading.wording import Sense
from rpsls.present.text import fold, quoted
from rpsls_importers.draft import Draft, is_classic_backwards
from rpsls_importers.pages import Line

_MAX_VERB_WORDS = 5
_MAX_UNKNOWN_VERBS = 10
_MAX_TITLE_WORDS = 8
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|(?<=[。；])")
_CLAUSE_END = re.compile(r"(?i)[,&]|\b(?:and|but|which|y|et|und)\b")
_VERSUS = re.compile(r"(?i) (?:vs?\.?|versus|against) ")
# What follows the rule itself: "(3 points)", "for 3 points", "-> oak wins".
_ENDING = re.compile(
    r"(?i)\([^()]*\)|for \d[\d.,]* ?(?:points?|pts?)\W*$|(?:->|=>|[→⇒=])[^>→⇒=]+ wins\W*$"
)
_NOT_NAMES = {"more", "others", "etc", "all", "everything", "anything", "nothing", "rest", "it"}


class NotAList(Exception):
    """The lines are more than a list of rules, or less than a whole game. The text says where."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


def sentences_in(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text.replace("vs. ", "vs ")) if sentence]


def has_arrow(sentence: str) -> bool:
    return bool(re.search("[-=]>|[→⇒]", sentence))


def read_list(lines: Sequence[Line], draft: Draft) -> Source:
    """Return the ruleset that the lines make, or raise NotAList."""
    rules = list(_rules(lines, draft))
    if not rules:
        raise NotAList("No rules were found.")
    subjects, every_name, errors = [], [], []
    for line, sentence in rules:
        first, *rest = _CLAUSE_END.split(_ENDING.sub("", sentence).partition(" = ")[0])
        names = _names_around_verbs(first)
        if len(names) < 2:
            # It may still be a rule, with a verb that only the other rules' names will show.
            errors.append(NotAList(f"{quoted(sentence)} is not a rule.", line))
            if len(errors) > _MAX_UNKNOWN_VERBS or not rest:
                raise errors[0]
            names = [_as_name(first.split()[:1])]
        subjects.append(names[0])
        every_name += names
        for clause in rest:
            every_name += _names_around_verbs(clause, may_start_with_verb=True)
    # The words after a verb may be more than a name, as in "uses reed beds".
    for names in (every_name, subjects):
        try:
            return _game_of(names, rules, draft)
        except NotAList as error:
            errors.append(error)
    raise errors[0]


def _rules(lines: Sequence[Line], draft: Draft) -> Iterator[tuple[int | None, str]]:
    """Yield every sentence but the title and the headings, each with any name that it is under."""
    parents = {line.parent for line in lines if _continues_its_parent(line)}
    for index, line in enumerate(lines):
        if line.text in parents or line.text.startswith("#"):
            continue
        if line.is_heading or (index == 0 and _is_title(line.text, lines[1:])):
            draft.title = draft.title or line.text.rstrip(":")
            continue
        for sentence in sentences_in(line.text):
            is_part = _continues_its_parent(line._replace(text=sentence))
            yield line.number, f"{line.parent} {sentence}" if is_part else sentence


def _continues_its_parent(line: Line) -> bool:
    """Whether it is like "beats moth" under "Oak", or "moth" under "Oak beats:"."""
    words, above = line.text.split(), line.parent.rstrip(":").split()
    is_verb_first = _verb_length(words, 0, known_only=True) > 0
    return bool(above) and (
        is_verb_first or _is_known_verb(above[-1:]) or _is_known_verb(above[-2:])
    )


def _is_title(text: str, rest: Sequence[Line]) -> bool:
    """Whether the first line of a file is too unlike a rule to be one."""
    words = fold(text).split()
    if len(words) > _MAX_TITLE_WORDS or text.endswith("."):
        return False
    if words and words[0] in ("how", "who", "what"):
        return True
    has_result = _has_known_verb(text) or re.search(r"(?i)\b(wins?|loses?|ties?|beats?)\b", text)
    # "Rock Paper Scissors" and "Rules of the pond" are titles, but "Kámen tupí nůžky" is a rule.
    subjects = {fold(line.text).partition(" ")[0] for line in rest}
    is_named = subjects.issuperset(words) or (
        text.istitle() and not any(map(wording.is_verb, words[1:-1]))
    )
    is_label = is_named or "rules" in words or text.endswith(":") or not _names_around_verbs(text)
    return bool(is_label and not has_result)


def _names_around_verbs(clause: str, *, may_start_with_verb: bool = False) -> list[str]:
    """Return the names in a clause such as "the fire truck puts out fire", or in a chain."""
    if _VERSUS.search(clause) and not _has_known_verb(clause):
        return [_as_name(part.split()) for part in _VERSUS.split(clause)]
    words = re.sub(r"(?<=\w)(-?>|<)(?=\w)", r" \1 ", clause).split()
    has_article = len(words) > 3 and fold(words[0]) in wording.ARTICLES
    starts = range(2 if has_article else 0 if may_start_with_verb else 1, len(words) - 1)
    for known_only in (True, False):
        for start in starts:
            if length := _verb_length(words, start, known_only=known_only):
                before, after = _as_name(words[:start]), words[start + length :]
                # Only a known verb goes on with a chain, since a name may end in s.
                is_chain = _has_known_verb(" ".join(after[1:]))
                names = _names_around_verbs(" ".join(after)) if is_chain else [_as_name(after)]
                return [name for name in (before, *names) if name]
    bare = _as_name(words).split()
    if len(bare) == 3:
        # A verb in any language, which the game's balance must confirm.
        return [bare[0], bare[2]]
    return [" ".join(bare)] if bare and may_start_with_verb else []


def _verb_length(words: Sequence[str], start: int, *, known_only: bool) -> int:
    """Return how many words from here say who wins, leaving a name after them. It may be 0."""
    for length in range(min(_MAX_VERB_WORDS, len(words) - start - 1), 0, -1):
        phrase = words[start : start + length]
        if _is_known_verb(phrase) or not (known_only or _sense(phrase) is Sense.DOUBTFUL):
            return length
    return 0


def _is_known_verb(words: Sequence[str]) -> bool:
    phrase = _folded(words)
    stems = {phrase, phrase.removesuffix("s"), phrase.removesuffix("es")}
    return (
        phrase in wording.WINNING or phrase in wording.LOSING or bool(stems & wording.WINNING_VERBS)
    )


def _sense(words: Sequence[str]) -> Sense:
    # An emoji or an article after the verb belongs to the name.
    phrase = _folded(words)
    is_whole = wording.content_words(phrase)[-1:] == phrase.split()[-1:]
    return wording.sense_of(phrase) if is_whole else Sense.DOUBTFUL


def _folded(words: Sequence[str]) -> str:
    return " ".join(tokens_of(fold(" ".join(words))))


def _as_name(words: Sequence[str]) -> str:
    """Return the words without any marks, articles or adverbs around them."""
    bare = [word.strip('*_`"“”{}:.!;。') for word in words]
    kept = [word for word in bare if word and fold(word) not in wording.ARTICLES] or bare
    while len(kept) > 1 and kept[-1].isalpha() and _is_filler(fold(kept[-1])):
        kept.pop()
    return " ".join(kept)


def _is_filler(word: str) -> bool:
    return word == "will" or not wording.content_words(word)


def _game_of(names: list[str], rules: Sequence[tuple[int | None, str]], file: Draft) -> Source:
    """Return the game with these names, if every sentence is a rule and every pair has one."""
    draft = Draft(file.file)
    # A name has a capital of its own only if it always has one.
    lower_case = {name for name in names if name[:1].islower()}
    for name in names:
        lowered = name[:1].lower() + name[1:]
        draft.add_name(lowered if lowered in lower_case else name)
    if len(draft.names) < 3 and not all(_has_known_verb(sentence) for _, sentence in rules):
        raise NotAList("No rules were found.")
    table = {
        "title": file.title,
        "gestures": draft.gestures(),
        "rules": [text for _, text in rules],
    }
    numbers: dict[Place, int] = {("rules", index): index + 1 for index in range(len(rules))}
    try:
        game = read_ruleset(Source(table, file.file, lines=numbers))
    except RulesetError as error:
        # Its message may name words that are not gestures, and gives advice for TOML.
        if number := error.problems[0].line:
            line, sentence = rules[number - 1]
            problem = "does not say clearly who wins, or goes against another rule"
            raise NotAList(f"{quoted(sentence)} {problem}.", line) from None
        raise NotAList("Its lines do not give one rule for each pair of names.") from None
    finder = NameFinder({fold(word): each for each in game.gestures for word in spellings(each)})
    is_backwards = is_classic_backwards(game.wins())
    for line, sentence in rules:
        named, gaps = finder.split(_ENDING.sub("", sentence))
        if not (_NOT_NAMES.isdisjoint(map(fold, named)) and _is_only_a_rule(gaps)):
            raise NotAList(f"{quoted(sentence)} has more in it than a rule.", line)
        if is_backwards and (has_arrow(sentence) or not _has_known_verb(sentence)):
            raise NotAList(f"{quoted(sentence)} may name its winner second.", line)
    winner, loser = next(game.wins())
    read_as = f"Read as a list of rules. The first says that {winner} beats {loser}."
    return Source(game.source.table, file.file, read_as=read_as, lines={})


def _is_only_a_rule(gaps: list[str]) -> bool:
    """Whether the words around a sentence's names leave no room for another name."""
    verbs = [wording.parse_link(gap).verb.split() for gap in gaps[1:-1]]
    has_list = any(wording.CONNECTORS.intersection(verb) for verb in verbs)
    return wording.adds_nothing(gaps[0]) and wording.adds_nothing(gaps[-1]) and not has_list


def _has_known_verb(text: str) -> bool:
    words = text.split()
    return any(_verb_length(words, start, known_only=True) for start in range(len(words)))
