"""Reading a ruleset from TOML, and the errors that its author gets."""

import json
import re
import sys
from itertools import combinations

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import rpsls
from tests.support.command import SAMPLES
from tests.support.games import play_rounds, write_ruleset

GOOD, BAD = SAMPLES / "rulesets/good", SAMPLES / "rulesets/bad"
CLASSIC = {("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")}
THREE = 'gestures = ["rock", "paper", "scissors"]\n'
CLEAN = (
    THREE + 'rules = [\n"Rock crushes scissors",\n"Scissors cuts paper",\n"Paper covers rock"]\n'
)
reusing_a_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def wins(rules):
    return {
        (a.lower(), b.lower())
        for a in rules.gestures
        for b in rules.gestures
        if rules.judge(a, b).winner == 0
    }


def problems(path):
    with pytest.raises(rpsls.RulesetError) as caught:
        rpsls.load(path)
    return caught.value.problems


def assert_problems(path, *expected):
    """Assert that the file has exactly these errors, each a line and a pattern for its message."""
    actual = problems(path)
    assert [problem.line for problem in actual] == [line for line, _ in expected], actual
    for problem, (_, pattern) in zip(actual, expected, strict=True):
        assert re.search(pattern, problem.message), problem


def one_rule(folder, sentence, gestures=("rock", "scissors", "paper")):
    names = json.dumps(gestures, ensure_ascii=False)
    rules = json.dumps([sentence], ensure_ascii=False)
    return write_ruleset(folder, f'gestures = {names}\nunlisted = "tie"\nrules = {rules}')


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("notepad-bom", CLASSIC),
        ("powershell-utf16", CLASSIC),
        ("shouting", CLASSIC),
        ("water-ties", CLASSIC),
        ("chinese", {("石头", "剪刀"), ("剪刀", "布"), ("布", "石头")}),
        ("french", {("pierre", "épée"), ("épée", "feuille"), ("feuille", "pierre")}),
        (
            "overlapping-names",
            {("fire truck", "fire"), ("fire", "traffic"), ("traffic", "fire truck")},
        ),
        ("any-word-order", {("moon", "sun"), ("sun", "cloud"), ("cloud", "moon")}),
        ("markup", {("<i>", "[/bold]"), ("[/bold]", "=1+1"), ("=1+1", "<i>")}),
    ],
)  # fmt: skip
def test_a_good_file_gives_its_winners_and_survives_a_record(name, expected):
    rules = rpsls.load(GOOD / f"{name}.toml")
    assert (rules.name, wins(rules)) == (name, expected)
    again = rpsls.Match.from_json(rpsls.Match(rules).to_json()).game
    assert (again, wins(again), list(again.describe())) == (rules, expected, list(rules.describe()))


def test_aliases_emoji_and_wording():
    rules = rpsls.load(GOOD / "any-word-order.toml")
    assert rules.judge("sun", "luna").sentence == "The sun is eclipsed"
    assert rules.gesture("🌙") == "moon"
    assert rpsls.load(GOOD / "overlapping-names.toml").gesture("fire") == "fire"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "three-mistakes",
            [
                (6, "rock and paper cannot beat each other.*line 5"),
                (7, '"Lighting" may be lightning'),
                (None, "scissors against lightning has no rule"),
            ],
        ),
        ("backwards", [(4, 'reads backwards.*winner = "scissors", loser = "paper"')]),
        ("even-cycle", [(2, "odd number")]),
        ("misspelt-key", [(1, '"guestures". Did you mean gestures')]),
        ("same-name-twice", [(1, "rock is listed twice")]),
        ("broken-promise", [(1, "ant beats none"), (1, "cat beats two and loses to none")]),
        ("from-the-future", [(1, "newer rpsls")]),
        ("empty", [(None, r"no gestures.*gestures = \[")]),
    ],
)
def test_a_bad_file_gets_all_its_errors_and_no_others(name, expected):
    assert_problems(BAD / f"{name}.toml", *expected)


@pytest.mark.parametrize(
    ("text", "line", "pattern"),
    [
        (THREE + 'cycle = "beats-previous"\nrules = ["Rock tears paper"]', 3, "against the cycle"),
        (THREE + 'cycle = "beats-nxt"', 2, "Did you mean beats-next"),
        (THREE + 'cycle = "beats-next"\nrules = ["Rock hits rock"]', 3, "beat itself"),
        (THREE, None, "There are no rules"),
        (CLEAN + 'ties = [["rock", "paper"]]', 6, "cannot tie, because paper beats rock on line 5"),
        (CLEAN + 'ties = [\n["rock", "papr"]]', 7, "Did you mean paper"),
        (CLEAN + 'ties = ["rock"]', 6, "Each tie must be a pair"),
        (CLEAN + 'balanced = "yes"', 6, "true or false"),
        (CLEAN + 'titel = "x"', 6, "Did you mean title"),
        (CLEAN + "title = 5", 6, "text in quotes"),
        (CLEAN + 'format = "1"', 6, "whole number"),
        (CLEAN + 'game = "gesture"', 6, "Did you mean gestures"),
        (CLEAN.replace('"rock",', '{name = "rock", aliases = ["Paper"]},'), 1, "means both"),
        (CLEAN.replace('"rock",', '{name = "rock", point = 2},'), 1, "Did you mean points"),
        ('gestures = ["a", "b\\u001b"]\nunlisted = "tie"', 1, "control character"),
        ('gestures = ["é", "e\\u0301", "x"]\nunlisted = "tie"', 1, "listed twice"),
        (
            'gestures = ["a", "b"]\n[[rules]]\nwinner = "a"\nloser = "b"\n'
            '[[rules]]\n# note\nwinner = "a"\nloser = "bb"',
            8,
            'Unknown gesture "bb"',
        ),
        ('background = """\n]\n"\n"""\n' + CLEAN + "colour = 1", 10, "Unknown key"),
        (CLEAN.replace('"Scissors cuts paper"', "“Scissors cuts paper”"), 4, "curly quotes"),
        ('gestures = ["a”, “b", "c"]\nunlisted = "tie"', 1, "curly quotes"),
        (CLEAN.replace("rules =", "rules\xa0="), 2, "no-break space"),
        (CLEAN.replace('paper",\n"Paper', 'paper"\n"Paper'), 5, "comma"),
        (f"```toml\n{CLEAN}```", 1, "backticks"),
        ("gestures = [rock, paper]", 1, "in quotes"),
        ((CLEAN + 'title = "Épée"').encode("cp1252"), 6, "not UTF-8"),
        (CLEAN.encode("utf-16-le"), None, "without a byte-order mark"),
        ("a = " + "[" * 5000, 1, "levels deep"),
        ("a" + ".a" * 50_000 + " = 1", 1, "levels deep"),
        ("a = " + "1" * 5000, None, "too long"),
        ("#" * 5_300_000, None, "limit of 5 MB"),
        (f"gestures = {[str(n) for n in range(1003)]}", 1, "limit is 1,001"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_each_kind_of_mistake_is_named_with_its_line(folder, text, line, pattern):
    assert_problems(write_ruleset(folder, text), (line, pattern))


@pytest.mark.parametrize("points", ["0", "-1", "inf", "nan", "true", '"3"', "[1]"])
def test_points_are_a_positive_finite_number(folder, points):
    text = CLEAN.replace('"rock",', f'{{name = "rock", points = {points}}},')
    assert_problems(write_ruleset(folder, text), (1, "positive finite"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_ordinary_encoding_and_line_end_gives_the_same_ruleset(folder, encoding, line_end):
    text = CLEAN + 'background = """\nÉpée\n石头"""'
    rules = rpsls.load(write_ruleset(folder, text.replace("\n", line_end).encode(encoding)))
    assert (wins(rules), rules.source.background) == (CLASSIC, "Épée\n石头")


@pytest.mark.parametrize(
    "sentence",
    [
        "Rock hits scissors in vain",
        "Rock gives scissors the win",
        "The rock, as ever, blunts the scissors.",
        "Rock wins by crushing scissors",
        "Rock falls on scissors",
        "Rock crushes scissors, as rock always has",
        "Rock rockets past scissors",
    ],
)
def test_unclear_wording_names_the_winner_first_once_that_is_confirmed(sentence):
    table = {"gestures": ["rock", "scissors"], "rules": [sentence]}
    with pytest.raises(rpsls.RulesetError, match="winner_first = true"):
        rpsls.load(table)
    assert wins(rpsls.load(table | {"winner_first": True})) == {("rock", "scissors")}


@pytest.mark.parametrize(
    "sentence", ["Rock beats scissors by blunting them", "Rock knocks scissors flat"]
)
def test_saying_how_a_gesture_wins_leaves_the_rule_clear(folder, sentence):
    assert wins(rpsls.load(one_rule(folder, sentence))) == {("rock", "scissors")}


@pytest.mark.parametrize(
    ("sentence", "pattern"),
    [
        *(
            (f"Scissors {words} rock", 'reads backwards.*winner = "rock"')
            for words in (
                "is crushed by", "get smashed by the", "crushed by",
                "yields to", "succumbs to", "surrenders to", "falls to",
                "gives way to", "bows before", "is no match for", "fears",
                "is smashed by falling", "gets buried under", "is covered with", "breaks on",
            )
        ),
        ("Rock, scissors and paper fight", 'names rock, scissors and paper.*winner = "rock"'),
        ("Rock does not beat scissors", "does not say clearly"),
        ("Rock can’t beat scissors", "does not say clearly"),
        ("Rock vs scissors", "does not say clearly"),
        ("Scissors meets rock, and rock wins", "does not say clearly"),
        ("Rock ties with scissors", "reads as a tie"),
        ("Rock always ties with scissors", "reads as a tie"),
        ("Rock is tied with scissors", "reads as a tie"),
        ("Rock wins", "names only rock"),
    ],
)  # fmt: skip
def test_a_doubtful_sentence_is_refused_and_not_guessed_at(folder, sentence, pattern):
    assert_problems(one_rule(folder, sentence), (3, pattern))


@pytest.mark.parametrize(
    ("gestures", "sentence"),
    [
        (("グー", "チョキ"), "グーはチョキに勝つ"),
        (("камень", "ножницы"), "КАМЕНЬ тупит ножницы"),
        (("कागज़", "पत्थर"), "कागज़ पत्थर को ढकता है"),
        (("straße", "weg"), "STRASSE schlägt Weg"),
    ],
)
def test_sentences_in_other_scripts(gestures, sentence):
    table = {"gestures": [*gestures], "rules": [sentence], "winner_first": True}
    assert wins(rpsls.load(table)) == {gestures}


def test_points_decide_a_fixed_length_and_wins_decide_a_best_of():
    glico = rpsls.load("glico")
    pairs = [("rock", "scissors"), ("rock", "paper")]
    outcome = play_rounds(rpsls.Match(glico, rounds=2), *pairs).outcome
    assert (outcome.winner, outcome.points) == (1, (3, 6))
    assert play_rounds(rpsls.Match(glico, best_of=3), *pairs, pairs[0]).outcome.winner == 0


@reusing_a_folder
@given(size=st.integers(3, 9), data=st.data())
def test_any_one_rule_dropped_or_added_the_wrong_way_round_is_reported(folder, size, data):
    names = [f"g{number}" for number in range(size)]
    pairs = [data.draw(st.sampled_from([(a, b), (b, a)])) for a, b in combinations(names, 2)]
    a, b = chosen = data.draw(st.sampled_from(pairs))

    def written(pairs):
        lines = "".join(f'"{winner} beats {loser}",\n' for winner, loser in pairs)
        return write_ruleset(folder, f"gestures = {names}\nrules = [\n{lines}]")

    assert wins(rpsls.load(written(pairs))) == set(pairs)
    dropped = [pair for pair in pairs if pair != chosen]
    assert_problems(written(dropped), (None, f"{min(a, b)} against {max(a, b)} has no rule"))
    assert_problems(written([*pairs, (b, a)]), (len(pairs) + 3, f"{b} and {a} cannot beat each"))


PIECES = [*re.findall(r'"[^"]*"|\w+|\W', CLEAN), "{", "}", "name", "points", "1e999", "ties", "."]


@settings(reusing_a_folder, max_examples=300)
@given(
    content=st.binary(max_size=60)
    | st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
    | st.tuples(st.integers(0, len(CLEAN)), st.sampled_from(PIECES)).map(
        lambda edit: CLEAN[: edit[0]] + edit[1] + CLEAN[edit[0] + 1 :]
    )
)
def test_any_bytes_give_a_ruleset_or_a_ruleset_error(folder, content):
    try:
        assert len(rpsls.load(write_ruleset(folder, content)).gestures) >= 2
    except rpsls.RulesetError as error:
        # The catalogue turns a crash in a family into an error with these words.
        assert "could not read" not in str(error)


def test_fractional_points_that_add_up_alike_are_a_draw(folder):
    tables = ", ".join(
        f'{{name = "{n}", points = {p}}}' for n, p in zip("abc", (0.1, 0.2, 0.3), strict=True)
    )
    rules = rpsls.load(write_ruleset(folder, f'gestures = [{tables}]\ncycle = "beats-next"'))
    assert play_rounds(rpsls.Match(rules, rounds=3), "ab", "bc", "ac").outcome.winner is None


def in_toml_1_0(*case):
    reason = "Python 3.15 reads TOML 1.1, which allows line breaks and a last comma in braces"
    return pytest.param(*case, marks=pytest.mark.skipif(sys.version_info >= (3, 15), reason=reason))


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        in_toml_1_0('gestures = [\n{ name = "a",\n emoji = "b" }]', 2, "braces on one line"),
        in_toml_1_0('gestures = [\n{ name = "a"\n, "b"]', 2, "no closing }"),
        ('gestures = [{ name = "a" emoji = "b" }]', 1, "comma or a closing }"),
        in_toml_1_0('gestures = [{ name = "a", }]', 1, "Remove the comma"),
        ('title = "x"\nrules = [\n"a",\n', 3, "starts on line 2 has no closing ]"),
        ('gestures = ["a",\ncycle = "beats-next"', 2, "starts on line 1 has no closing ]"),
        ("gestures = [{ emoji = 🌙 }]", 1, "emoji in quotes"),
        ('gestures = [{ name: "a" }]', 1, "= in place of the colon"),
        ('rules = [\n]\n"A beats b",', 3, "above the closing ]"),
        ('rules = [\n]\n{ winner = "a" },', 3, "above the closing ]"),
        ('background = "One\ntwo"', 1, "three quotes"),
    ],
)
def test_a_likely_mistake_in_toml_gets_advice_that_fits_it(tmp_path, text, line, advice):
    (error,) = rpsls.check(write_ruleset(tmp_path, text)).errors
    assert error.line == line
    assert advice in error.message
