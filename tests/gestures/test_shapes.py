"""Rules in the shapes that people already have: grids, charts, lists and JSON."""

import csv
import io
import json
from itertools import combinations
from pathlib import Path

import openpyxl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rpsls

TABLES = Path(__file__).parents[1] / "samples" / "rulesets" / "tables"
GARDEN = ["oak", "moth", "owl", "frost", "ivy"]
GARDEN_WINS = {(GARDEN[n], GARDEN[(n + step) % 5]) for n in range(5) for step in (1, 2)}
VALID_FILES = sorted(p for p in TABLES.iterdir() if not p.name.startswith(("bad-", "chart")))
RPS = {("rock", "scissors"), ("paper", "rock"), ("scissors", "paper")}


def wins_in(rules):
    """Return every winner and loser of a ruleset, in lower case."""
    names = [str(gesture) for gesture in rules.gestures]
    return {(a.lower(), b.lower()) for a in names for b in names if rules.judge(a, b).winner == 0}


def write_file(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("path", VALID_FILES, ids=lambda path: path.name)
def test_each_shape_of_the_garden_gives_the_same_game(path):
    assert wins_in(rpsls.load(path)) == GARDEN_WINS
    warnings = [warning.message for warning in rpsls.check(path).warnings]
    if path.name == "saved-in-europe.csv":
        (warning,) = warnings
        assert "is not UTF-8" in warning
    else:
        assert warnings == []


def test_in_a_type_chart_the_winner_scores_the_difference_in_damage():
    rules = rpsls.load(TABLES / "chart.csv")
    points = {pair: rules.judge(*pair).points for pair in wins_in(rules)}
    ring = [("water", "fire"), ("fire", "grass"), ("grass", "water")]
    assert points == dict.fromkeys(ring, 1.5) | {("ghost", "grass"): 1}


def test_every_bad_cell_is_named_in_one_run():
    assert [error.message for error in rpsls.check(TABLES / "bad-cells.csv").errors] == [
        "oak and moth both win, in C2 and B3.",
        '"wni" in F5 may be win.',
    ]


def test_a_grid_says_how_it_was_read_and_can_be_transposed():
    path = TABLES / "results.csv"
    assert "Rows are the player: oak beats moth" in str(rpsls.check(path))
    assert wins_in(rpsls.load(path, transpose=True)) == {pair[::-1] for pair in GARDEN_WINS}


def test_a_record_still_opens_after_its_spreadsheet_is_deleted(tmp_path):
    path = write_file(tmp_path, "garden.xlsx", (TABLES / "results.xlsx").read_bytes())
    match = rpsls.Match(rpsls.load(path), rounds=1)
    match.submit(0, "oak")
    match.submit(1, "moth")
    path.unlink()
    assert rpsls.Match.from_json(match.to_json()).outcome.winner == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("no-corner.csv", "rock,paper,scissors\nrock,T,L,W\npaper,W,T,L\nscissors,L,W,T"),
        ("triangle.csv", "x,rock,paper,scissors\nrock,,lose,win\npaper,,,lose\nscissors,,,"),
        ("order.tsv", "\tpaper\tscissors\trock\nrock\t0\t1\t0\npaper\t0\t0\t1\nscissors\t1\t0\t0"),
        ("named.csv", ",rock,paper,scissors\nrock,-,paper,rock\npaper,,-,scissors\nscissors,,,-"),
        ("side.csv", "rock,,paper,scissors,Aside\nT,rock,L,W,hm\nW,paper,T,L\nL,scissors,W,T"),
        ("mac.csv", "winner,loser\rrock,scissors\rpaper,rock\rscissors,paper\r"),
        ("bare.csv", "rock,scissors\npaper,rock\nscissors,paper"),
        ("losses.csv", "Hand,Loses to\nrock,paper\npaper,scissors\nscissors,rock"),
        ("flipped.csv", "loser,winner\nrock,paper\npaper,scissors\nscissors,rock"),
        ("verbs.csv", "rock,loses to,paper\nscissors,cut,paper\nrock,blunts,scissors"),
        ("one.json", '{"rock": "scissors", "paper": "rock", "scissors": "paper"}'),
        ("l.json", '{"losesTo": {"rock": "paper", "paper": "scissors", "scissors": "rock"}}'),
        (
            "prose.md",
            "Install with `npm install`.\n\n1. **Rock** blunts scissors (ouch)\n2. Paper "
            "wraps rock\n"
            "3. Scissors cut paper\n\nHave fun, and play nicely.",
        ),
        ("line.txt", "Rock beats scissors. Scissors beat paper. Paper beats rock."),
    ],
)
def test_each_way_to_write_rock_paper_scissors_is_read(tmp_path, name, text):
    assert wins_in(rpsls.load(write_file(tmp_path, name, text))) == RPS


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "0,1,-1\n-1,0,1\n1,-1,0", "no names over its columns"),
        ("a.csv", "town,people\nOslo,7\nBern,1", "not of a shape"),
        ("a.json", '{"rock": ["paper"],', "not valid JSON"),
        ("a.json", '{"a": {"beats": ["b"], "defeated_by": ["b"]}, "b": {}}', "both win"),
        ("a.txt", "Dear diary", "No rules were found"),
        ("a.xlsx", b"PK\x03\x04 cut short", "cannot be read"),
        ("a.csv", "", "empty"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_reason(tmp_path, name, text, message):
    with pytest.raises(rpsls.RulesetError, match=message):
        rpsls.load(write_file(tmp_path, name, text))


def test_a_short_row_of_losers_is_not_mistaken_for_the_header_of_a_grid(tmp_path):
    # The third row has just the names that the third column has below it.
    rows = [
        ["Player", "Beats"],
        ["oak", "moth", "owl", "ivy"],
        ["moth", "owl"],
        ["owl", "frost"],
        ["frost", "oak", "moth", "ivy"],
        ["ivy", "moth", "owl"],
    ]
    wins = {(winner, loser) for winner, *losers in rows[1:] for loser in losers}
    assert wins_in(rpsls.load(write_file(tmp_path, "a.csv", as_csv(rows)))) == wins


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def as_workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def as_markdown(rows):
    header, *body = rows
    border = ["-"] * len(header)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, border, *body])


def grid(names, wins, win, lose, tie):
    def cell(a, b):
        if (a, b) in wins:
            return win
        if (b, a) in wins:
            return lose
        return tie

    rows = [["", *names]]
    for a in names:
        rows.append([a, *(cell(a, b) for b in names)])
    return rows


def losers_by_winner(names, wins):
    return {a: [b for b in names if (a, b) in wins] for a in names}


# Each takes the names and the wins, and returns the contents of a file.
WRITERS = {
    "results.csv": lambda *game: as_csv(grid(*game, "Win", "Lose", "Draw")),
    "payoffs.tsv": lambda *game: as_csv(grid(*game, 1, -1, 0), "\t"),
    "chart.csv": lambda *game: as_csv(grid(*game, "2x", "0,5", ""), ";"),
    "letters.md": lambda *game: as_markdown(grid(*game, "W", "L", "-")),
    "book.xlsx": lambda *game: as_workbook(grid(*game, 1, -1, 0)),
    "rows.csv": lambda *game: as_csv(
        [["Player", "Beats"], *([a, *losers] for a, losers in losers_by_winner(*game).items())]
    ),
    "pairs.csv": lambda _, wins: as_csv(
        [["winner", "verb", "loser"], *([a, "zaps", b] for a, b in wins)]
    ),
    "map.json": lambda *game: json.dumps(losers_by_winner(*game)),
    "objects.json": lambda *game: json.dumps(
        [{"name": a, "defeats": losers} for a, losers in losers_by_winner(*game).items()]
    ),
    "list.txt": lambda _, wins: "\n".join(f"- {a} crushes {b}" for a, b in wins),
}


@st.composite
def games(draw):
    pool = [*GARDEN, "fire", "fire truck", "épée", "scissors", "камень", "r2d2", "sponge"]
    names = draw(st.lists(st.sampled_from(pool), min_size=2, max_size=7, unique=True))
    results = [draw(st.sampled_from([pair, pair[::-1], None])) for pair in combinations(names, 2)]
    wins = [pair for pair in results if pair]
    assume(wins)
    return names, wins


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=30)
@given(game=games())
def test_any_ruleset_reads_back_from_each_shape(tmp_path_factory, name, game):
    names, wins = game
    path = write_file(tmp_path_factory.mktemp("shape"), name, WRITERS[name](names, wins))
    assert wins_in(rpsls.load(path)) == set(wins)


@st.composite
def damaged_files(draw):
    data = draw(st.sampled_from(VALID_FILES)).read_bytes()
    start = draw(st.integers(0, len(data)))
    return data[:start] + draw(st.binary(max_size=8)) + data[start + draw(st.integers(0, 40)) :]


@settings(max_examples=200)
@given(
    st.binary() | damaged_files(),
    st.sampled_from(["csv", "tsv", "xlsx", "md", "json", "yaml", "txt"]),
)
def test_any_bytes_give_a_ruleset_or_a_refusal(tmp_path_factory, data, suffix):
    path = write_file(tmp_path_factory.mktemp("bytes"), f"any.{suffix}", data)
    report = rpsls.check(path)
    # The catalogue turns a crash in a reader into a refusal with these words.
    assert "could not read" not in str(report)


def points_in(rules):
    return {pair: rules.judge(*pair).points for pair in wins_in(rules)}


def three_by_three(oak, moth, owl):
    return f",oak,moth,owl\noak,{oak}\nmoth,{moth}\nowl,{owl}"


POINTS = {("oak", "moth"): 1, ("moth", "owl"): 2, ("owl", "oak"): 1}


@pytest.mark.parametrize(
    "rows", [(",1,", ",,2", "1,,"), ("0,1,0", "0,0,2", "1,0,0"), ("-,1,0", "0,-,2", "1,0,-")]
)
def test_a_grid_may_give_only_the_winners_points(tmp_path, rows):
    rules = rpsls.load(write_file(tmp_path, "a.csv", three_by_three(*rows)))
    assert points_in(rules) == POINTS
    assert "winners' points" in rules.source.read_as
    assert not rules.source.warnings


@pytest.mark.parametrize(
    ("rows", "is_doubtful"),
    [
        ((",2,", ",,2", "2,,"), False),
        ((",3x,", ",,2x", "2x,,"), False),
        ((",2,.5", ".5,,2", "2,,"), False),
        ((",2,", ",,.5", "2,,"), True),
        ((",1,", ",,2", "1,1,"), True),
        (("-,1,0", ",-,2", "1,,-"), True),
    ],
)
def test_a_type_chart_that_could_be_points_gets_a_warning(tmp_path, rows, is_doubtful):
    source = rpsls.load(write_file(tmp_path, "a.csv", three_by_three(*rows))).source
    assert "type chart" in source.read_as
    assert bool(source.warnings) == is_doubtful


@pytest.mark.parametrize(
    "text",
    [
        "Winner,Verb,Loser,Pts\noak,shades,moth,\nmoth,dodges,owl,2\nowl,claws,oak,1",
        "Winner,Loser,Points won\noak,moth,1 pt\nmoth,owl,2 pts\nowl,oak,1",
        "One,Two,Result,Points\noak,moth,win,1\nmoth,owl,win,2\noak,owl,lose,\noak,oak,draw,0",
        three_by_three("-,win,lose", "lose,-,win 2", "win,lose,-"),
        three_by_three("-,W,L", "L,-,W", "W (1),L (2 points),-"),
    ],
)
def test_each_way_to_give_points_in_a_spreadsheet_is_read(tmp_path, text):
    rules = rpsls.load(write_file(tmp_path, "a.csv", text))
    assert points_in(rules) == POINTS
    assert not rules.source.warnings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Winner,Loser,Gold\noak,moth,1\nmoth,owl,2\nowl,oak,1", '"Gold" was left out. If it'),
        ("Winner,Loser,Notes\noak,moth,hm\nmoth,owl\nowl,oak", '"Notes" was left out.'),
        ("A,B,Result\noak,moth,win\nmoth,owl,win,2\nowl,oak,win", "column of D3 was left out"),
        ("A,B,Result,Score\noak,moth,win,7\noak,owl,lose,1\nmoth,owl,win,2", "beside a loss"),
        (three_by_three("-,win 2,lose", "lose 3,-,win", "win,lose,-"), "C2 and B3 disagree"),
        (three_by_three("-,win 2,lose", "win,-,win", "win,lose,-"), "both win"),
        (three_by_three("-,2 win,lose", "lose,-,win", "win,lose,-"), 'points as in "win 2"'),
    ],
)
def test_no_column_or_points_are_dropped_in_silence(tmp_path, text, message):
    assert message in str(rpsls.check(write_file(tmp_path, "a.csv", text)))


def test_a_workbook_names_the_other_sheets_that_have_rules(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Ideas for later"])
    for name, extra_rows in (("First", []), ("Same", []), ("Faulty", [("rock", "paper")])):
        sheet = book.create_sheet(name)
        for row in [("Winner", "Loser"), *RPS, *extra_rows]:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    source = rpsls.load(tmp_path / "a.xlsx").source
    assert 'The sheet is "First"' in source.read_as
    (warning,) = source.warnings
    assert 'also rules in "Same" and "Faulty"' in warning.message


@pytest.mark.parametrize("first_points", ["1", ""])
def test_rows_with_points_and_a_total_are_not_mistaken_for_a_grid(tmp_path, first_points):
    rows = [[*pair, "2"] for pair in sorted(GARDEN_WINS)]
    rows[0][2] = first_points
    text = as_csv([["Winner", "Loser", "Points"], *rows, ["Total", "", "19"]])
    rules = rpsls.load(write_file(tmp_path, "a.csv", text))
    assert points_in(rules) == dict.fromkeys(GARDEN_WINS, 2) | {min(GARDEN_WINS): 1}
    assert len(rules.gestures) == 5


def test_points_beside_a_sentence_are_not_dropped_in_silence(tmp_path):
    path = tmp_path / "rules.txt"
    path.write_text("Oak beats moth\nMoth beats owl (2 points)\nOwl beats oak")
    (warning,) = rpsls.load(path).source.warnings
    assert (warning.line, '"2 points" was not scored' in warning.message) == (2, True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Oak beats moth.\nMoth beats owl.\nOwl beats oak.\nThe judge sits on the left."),
        ("a.csv", "Name,Beats,PT\noak,moth,carvalho\nmoth,owl,traça\nowl,oak,coruja"),
        ("a.csv", "Name,Worth,Beats\noak,100,moth\nmoth,5,owl\nowl,20,oak"),
        ("a.csv", "Win,1,Points\nvs,oak,moth,owl\noak,0,1,-1\nmoth,-1,0,1\nowl,1,-1,0"),
    ],
)
def test_words_that_only_look_like_rules_or_points_change_nothing(tmp_path, name, text):
    rules = rpsls.load(write_file(tmp_path, name, text))
    assert len(rules.gestures) == 3
    assert points_in(rules) == dict.fromkeys(POINTS, 1)


def test_a_type_chart_with_empty_cells_and_one_written_1_is_still_a_chart(tmp_path):
    text = ",fire,water,grass,plain\nfire,,,2,1\nwater,2,,,\ngrass,,2,,\nplain,,,,"
    rules = rpsls.load(write_file(tmp_path, "a.csv", text))
    assert (rules.beats("fire"), len(rules.source.warnings)) == (("grass",), 1)
