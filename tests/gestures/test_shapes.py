"""Tables, JSON and YAML: each shape in the manual is read, and anything unclear is refused."""

import csv
import io
import json
import zipfile
from itertools import combinations

import openpyxl
import pytest
import yaml
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rpsls
from tests.support.command import SAMPLES

RULESETS = SAMPLES / "rulesets"
GARDEN = (
    "oak>moth oak>owl moth>owl moth>frost owl>frost owl>ivy frost>ivy frost>oak ivy>oak ivy>moth"
)
NEWT = "heron>newt newt>gnat gnat>heron"
SHORE = "tide>ember ember>moss moss>tide"
CHART = "tide>ember=1.5 ember>moss=1.5 moss>tide=1.5"
OAK = "oak>moth moth>owl owl>oak"
# Each gesture of that game, the one that it beats, and the one that it loses to.
RING = [("oak", "moth", "owl"), ("moth", "owl", "oak"), ("owl", "oak", "moth")]


def parse(text):
    """Turn "oak>moth owl>oak=2" into the points of each win."""
    wins = (win.partition("=") for win in text.split())
    return {tuple(pair.split(">")): float(points or 1) for pair, _, points in wins}


def points_in(game):
    return {
        (a.lower(), b.lower()): game.judge(a, b).points
        for a in game.gestures
        for b in game.beats(a)
    }


def write(folder, name, content):
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def three_by_three(oak, moth, owl, corner=""):
    return f"{corner},oak,moth,owl\noak,{oak}\nmoth,{moth}\nowl,{owl}"


RESULTS = ("-,W,L", "L,-,W", "W,L,-")
BACKWARDS = ("-,L,W", "W,-,L", "L,W,-")


@pytest.mark.parametrize(
    ("name", "wins"),
    [
        *((f"tables/{name}", GARDEN) for name in ("payoffs.tsv", "results.csv", "results.xlsx")),
        *((f"tables/winners.{suffix}", GARDEN) for suffix in ("csv", "json")),
        ("files/merged-winners.xlsx", GARDEN),
        *((f"files/{name}.json", NEWT) for name in ("by-number", "titled", "verb-pairs")),
        ("files/verbs.yaml", NEWT),
        ("files/hidden-sheet.xlsx", NEWT),
        ("tables/chart.csv", "water>fire=1.5 fire>grass=1.5 grass>water=1.5 ghost>grass"),
        ("files/damage-from.json", CHART),
        ("files/weak-resist.json", f"{CHART} ember>shade=0.5 moss>shade"),
        ("guesses/corner-defender.csv", CHART),
        ("guesses/corner-you.csv", SHORE),
        ("guesses/payoff-pairs.csv", SHORE),
        ("guesses/equals-sign.yaml", SHORE),
        ("guesses/number-names.csv", "1>2=3 2>3=5 3>1=2"),
        ("guesses/number-name.yaml", "007>shark shark>q q>007"),
    ],
)
def test_each_sample_gives_its_game(name, wins):
    assert points_in(rpsls.load(RULESETS / name)) == parse(wins)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("tables/bad-cells.csv", 'oak and moth both win, in C2 and B3.*\n.*"wni" in F5 may be win'),
        ("tables/saved-in-europe.csv", 'not UTF-8.*"CSV UTF-8"'),
        ("files/polish.csv", "not UTF-8"),
        ("guesses/shift-jis.csv", "not UTF-8"),
        ("files/error-cell.xlsx", "B3 holds #REF!"),
        ("files/misspelt-column.csv", '"Sumoner" may be Summoner'),
        ("guesses/band-you.csv", '"You" in C1 may say which side'),
        ("guesses/title-says-columns.csv", "in A1 may say which side"),
        ("guesses/damage-column.csv", '"Damage" has numbers'),
        ("guesses/distances.csv", r"numbers \(12, 21, 30\)"),
        ("guesses/player-numbers.csv", r"numbers \(1, 2\)"),
        ("guesses/prey-predator.csv", '"Winner" and "Loser"'),
    ],
)
def test_each_unclear_sample_is_refused_with_the_place_and_the_cause(name, message):
    with pytest.raises(rpsls.RulesetError, match=message):
        rpsls.load(RULESETS / name)


@pytest.mark.parametrize("name", ["band-you.csv", "title-says-columns.csv"])
def test_the_advice_about_the_sides_works(folder, name):
    text = (RULESETS / "guesses" / name).read_text("utf-8")
    path = write(folder, name, text.replace(",Ember,Tide", "Opponent \\ Player,Ember,Tide"))
    assert points_in(rpsls.load(path)) == parse(SHORE)


def test_a_grid_says_how_it_was_read_and_can_be_transposed():
    path = RULESETS / "tables/results.csv"
    assert "Rows are the player: oak beats moth" in str(rpsls.check(path))
    assert set(points_in(rpsls.load(path, transpose=True))) == {win[::-1] for win in parse(GARDEN)}


def test_a_record_still_opens_after_its_spreadsheet_is_deleted(folder):
    path = write(folder, "garden.csv", three_by_three(*RESULTS))
    match = rpsls.Match(rpsls.load(path), rounds=1)
    match.submit(0, "oak")
    match.submit(1, "moth")
    path.unlink()
    assert rpsls.Match.from_json(match.to_json()).outcome.winner == 0


@pytest.mark.parametrize(
    "text",
    [
        "oak,moth,owl\noak,T,W,L\nmoth,L,T,W\nowl,W,L,T",
        "oak,,moth,owl\nT,oak,W,L\nL,moth,T,W\nW,owl,L,T",
        "oak,1,2,1\nmoth,1,1,2\nowl,2,1,1",
        three_by_three("D,drowns,L", "L,D,flits past", "strikes,L,D"),
        three_by_three("-,+,-", ",-,+", ",,-"),
        three_by_three("0.5,1,0", "0,0.5,1", "1,0,0.5"),
        "Winner,Loser\noak,moth\nWinner,Loser\nmoth,owl\nowl,oak",
        "Attacker,Defender,Multiplier\noak,moth,2\nmoth,owl,1.5\nowl,moth,0.5\nowl,oak,2",
        ",OA,MOT,OW\noak,T,W,L\nmoth,L,T,W\nowl,W,L,T",
        "\tmoth\towl\toak\noak\t1\t0\t0\nmoth\t0\t1\t0\nowl\t0\t0\t1",
        "sep=;\nMy game, again;;\n\n;Oak ;MOTH;owl\n oak;1;1,5;0,5\nmoth;0,5;1;1,5\nowl;1,5;0,5;1",
        ",oak,moth,owl,Wins,Notes\noak,-,W,L,1,hm\nmoth,L,-,W,1\nowl,W,L,-,1\nTotal,1,1,1\n# Ends",
        ",,Defending\n,,oak,moth,owl\nAttacking,oak,1,2,1\n,moth,1,1,2\n,owl,2,1,1",
        "Rows beat columns\n" + three_by_three(*RESULTS),
        three_by_three(",win,lose", ",,win", ",,", corner="vs"),
        three_by_three("-,oak,owl", ",-,Moth wins", ",,-"),
        three_by_three(",shades,", ",,dodges", "claws,,"),
        three_by_three("tie,Oak shades moth,Owl claws oak", ",tie,dodges owl", ",,tie"),
        three_by_three(",2,", ",,2", "2,,"),
        three_by_three(*RESULTS, corner="Defence → Attack ↓"),
        three_by_three(*RESULTS, corner="P1 vs P2"),
        three_by_three(*BACKWARDS, corner="Computer/Player"),
        three_by_three(*BACKWARDS, corner="Attack → Defence ↓"),
        "winner,loser\roak,moth\rmoth,owl\rowl,oak\r",
        "loser,winner\nmoth,oak\nowl,moth\noak,owl",
        "My game\nHand,verliert gegen\noak,owl\nmoth,oak\nowl,moth",
        as_csv([("Mano", "Gana a", "Pierde contra"), *RING]),
        "#,Name,Beats,PT\n1,oak,moth,carvalho\n2,moth,owl,traça\n3,owl,oak,coruja",
        "oak,loses to,owl\nmoth,dodges,owl\noak,shades,moth",
        "oak,makes a home for,moth\nmoth,flits past,owl\nowl,nests in,oak",
        "Computer,Player,Result\nmoth,oak,win\noak,owl,win\nmoth,owl,lose",
        "P1,P2,Winner\noak,moth,P1\nowl,moth,P2\noak,owl,owl\noak,oak,draw",
        "attacker,defender,multiplier\noak,moth,2\nmoth,owl,2\nowl,oak,2\noak,oak,1",
        as_csv((a, "double_damage_from", c) for a, _, c in RING),
    ],
)
def test_each_way_to_lay_out_a_table_is_read(folder, text):
    assert points_in(rpsls.load(write(folder, "a.csv", text))) == parse(OAK)


@pytest.mark.parametrize(
    "text",
    [
        three_by_three(",1,", ",,2", "1,,"),
        three_by_three("0,1,0", "0,0,2", "1,0,0"),
        three_by_three("-,1,0", "0,-,2", "1,0,-"),
        three_by_three("-,win,lose", "lose,-,win 2", "win,lose,-"),
        three_by_three("-,W,L", "L,-,W", "W (1),L (2 points),-"),
        three_by_three(',"(1, -1)",', ',,"(2, -2)"', '"(1, -1)",,'),
        "Winner,Verb,Loser,Pts\noak,shades,moth,\nmoth,dodges,owl,2\nowl,claws,oak,1\nTotal,,,4",
        three_by_three(",shades,", ",,dodges (2 points)", "claws,,"),
        "Winner,Loser,Points won\noak,moth,1 pt\nmoth,owl,2 pts\nowl,oak,1",
        "One,Two,Result,Points\noak,moth,win,1\nmoth,owl,win,2\noak,owl,lose,\noak,oak,draw,0",
    ],
)
def test_each_way_to_give_points_is_read(folder, text):
    assert points_in(rpsls.load(write(folder, "a.csv", text))) == parse(f"{OAK} moth>owl=2")


@pytest.mark.parametrize(
    "data",
    [
        {a: b for a, b, _ in RING},
        {"losesTo": {a: c for a, _, c in RING}, "labels": {"oak": "Eiche"}},
        {"title": "Wood", "moves": RING[0], **{a: [b] for a, b, _ in RING}},
        {a: {"weak": [c], "strong": [b], "emoji": "🌳", "cost": 3} for a, b, c in RING},
        {a: {"strongerThan": [b], "weak_vs": [c]} for a, b, c in RING},
        {"default": "oak", "order": RING[0], **{a: b for a, b, _ in RING}},
        {"beats": {a: b for a, b, _ in RING}, "keys": {"a": "oak", "b": "moth"}},
        [{"name": a, "beats": [(n + 1) % 3]} for n, a in enumerate(RING[0])],
        {a: {"crushes": b} for a, b, _ in RING},
        {"gestures": RING[0], "cycle": "beats-next", "balanced": True},
        {a: {"wins": [f"zaps {b}"]} for a, b, _ in RING},
        {a: {a: False, b: True, c: False} for a, b, c in RING},
        {a: {"defense": {c: 2}} for a, _, c in RING},
        {"types": RING[0], "chart": [[0, 1, -1], [-1, 0, 1], [1, -1, 0]]},
        {
            "gestures": [{"name": a} for a in RING[0]],
            "rules": [f"{a} eats {b}" for a, b, _ in RING],
        },
        [{"name": a, "beats": [{"name": b, "verb": "zaps"}]} for a, b, _ in RING],
        [{"id": a[:2], "name": a, "beats": [b[:2]]} for a, b, _ in RING],
        [{"Attacking": a, a: 1, b: 2, c: 1} for a, b, c in RING],
        [{"winner": a, "loser": b, "verb": "zaps"} for a, b, _ in RING],
        [[a, "zaps", b] for a, b, _ in RING],
    ],
)
def test_each_way_to_lay_out_json_is_read(folder, data):
    assert points_in(rpsls.load(write(folder, "a.json", data))) == parse(OAK)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("0,1,-1\n-1,0,1\n1,-1,0", "not of a shape"),
        ("oak,moth\nmoth,owl\nowl,oak", "not of a shape"),
        ("town,people\nOslo,7\nBern,1", "not of a shape"),
        (three_by_three("-,T,T", "T,-,T", "T,T,-"), "Every pair ties"),
        (three_by_three("-,W,", "L,-,W", ",L,-"), "D2 and B4 are empty"),
        (three_by_three("-,win 2,lose", "lose 3,-,win", "win,lose,-"), "points in C2 and B3"),
        (three_by_three("-,2 win,lose", "lose,-,win", "win,lose,-"), 'points as in "win 2"'),
        (three_by_three("0,1,-1", "-2,0,1", "1,-1,0"), "C2 and B3 disagree"),
        (three_by_three('0,"1,000",-1', '"-1,000",0,1', "1,-1,0"), "C2 has a comma"),
        (three_by_three(",2,", ",,.5", "2,,"), "not clear what the numbers"),
        (three_by_three("-,1,0", ",-,2", "1,,-"), "not clear what the numbers"),
        (three_by_three("-,1,2", "2,-,1", "1,2,-"), "not clear what the numbers"),
        (three_by_three("3,1,2", "2,3,1", "1,2,3"), "not clear what the numbers"),
        (',share,steal\nshare,"3,3","0,5"\nsteal,"5,0","1,1"', "not opposites"),
        (three_by_three(*RESULTS, corner="Defender"), "which side is the player"),
        (three_by_three(*RESULTS, corner="Gast \\ Heim"), "which side is the player"),
        ("Damage taken\n" + three_by_three(*RESULTS), "which side is the player"),
        (three_by_three(*RESULTS) + "\nStorm beats them all", "A5 is not the heading"),
        (three_by_three("-,W,L,W", *RESULTS[1:]), "E1 is empty"),
        (",rock,paper,scissors\nrock,-,W,L\npaper,L,-,W\nscissors,W,L,-", "scissors would beat"),
        ("Name,Worth,Beats\noak,100,moth\nmoth,5,owl\nowl,20,oak", '"Worth" has numbers'),
        (as_csv([("Name", "Beats", "Fears"), *RING]), '"Fears" has gestures'),
        ("Winner,Loser\noak,moth\nmoht,owl\nowl,oak", "is in only one rule"),
        ("Name,Beats\noak,moth\nmoth,owl\nowl,tree", '"tree" in B4 has no row'),
        ("Winner,Verb,Loser\noak,shades,moth\nowl,ties with,oak", "goes against the heading"),
        ("Winner,Loser\noak,moth\nmoth,owl\nbomb,Everything", "not one gesture's name"),
        ("Winner,Loser\noak,moth\nmoth,owl\nLast updated,March", "in no other rule"),
        ("Opponent,Win\noak,moth\nmoth,owl\nowl,oak", "not of a shape"),
        (three_by_three(",dies,", ",,dies", "dies,,"), '"dies" in C2 is not a known way'),
        (three_by_three(",Y,N", "N,,Y", "Y,N,"), '"Y" in C2 is not a known way'),
        (three_by_three("1,0.9,0.8", "1.1,1,0.85", "1.25,1.17,1"), "not clear what the numbers"),
        ("A,B,Result\noak,moth,win\nmoth,owl,\nowl,oak,win", "C3 needs the result"),
        (three_by_three("W,W,L", *RESULTS[1:]), "B2 says that oak beats itself"),
        ("Winner,Loser\noak,moth\n,owl", "A3 needs a gesture's name"),
        ("oak,beats,moth\nowl,bounces off,moth\nowl,beats,oak", '"bounces off" in B2'),
        (
            "oak,is eaten by,moth\nmoth,is eaten by,owl\nowl,is eaten by,oak",
            "not a known way",
        ),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(folder, text, message):
    with pytest.raises(rpsls.RulesetError, match=message):
        rpsls.load(write(folder, "a.csv", text))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '{"oak": ["moth"],', "not valid JSON"),
        ("a.json", '{"oak": ["moth"], "oak": []}', "given twice"),
        ("a.json", {"a": {"beats": ["b"], "defeated_by": ["b"]}, "b": {}}, "both win"),
        (
            "a.json",
            {"oak": ["moth"], "moth": ["owl"], "owl": ["oka"]},
            '"oka", in the entry of owl',
        ),
        ("a.json", [{"name": a, "foes": [b]} for a, b, _ in RING], '"foes" does not say'),
        ("a.json", {"counters": {a: b for a, b, _ in RING}}, '"counters" does not say'),
        ("a.json", {"beats": {a: b for a, b, _ in RING}, "special": {"oak": "owl"}}, '"special"'),
        ("a.json", {"title": "rps-25", "tags": ["a", "b"], "deps": {"x": "1"}}, "No rules"),
        ("a.yaml", "oak: {moth: }\nmoth: {owl: dodges}\nowl: {oak: claws}", "has no value"),
        (
            "a.yaml",
            "old: {a: [b], b: []}\nnew: {a: [b], b: [c], c: [a]}",
            "games under old and new",
        ),
        ("a.yaml", "a: [b]\nb: [c]\nc: [a]\n---\nwell: [a]", '"well" lists gestures'),
        ("a.yaml", "gestures: [a, b, c, well]\nbeats: {a: b, b: c, c: a}", '"well" is under'),
        (
            "a.yaml",
            "oak: {weaknesses: [moth], immunes: [owl]}\nmoth: {strengths: [owl]}\nowl: {}",
            "or who deals it",
        ),
        ("a.yaml", "oak: &a [moth]\nowl: *a", "alias"),
        ("a.xlsx", b"PK\x03\x04 cut short", "cannot be read"),
        ("a.xls", b"\xd0\xcf\x11\xe0 and so on", "Save it as xlsx"),
    ],
)
def test_other_unclear_files_are_refused_with_the_cause(folder, name, content, message):
    with pytest.raises(rpsls.RulesetError, match=message):
        rpsls.load(write(folder, name, content))


@pytest.mark.parametrize(
    "data",
    [
        [{"winner": a, "loser": b, "points": len(a) - 2} for a, b, _ in RING],
        [{"name": a, "beats": [b], "points": len(a) - 2} for a, b, _ in RING],
        {"beats": {a: b for a, b, _ in RING}, "points": {"moth": 2}},
    ],
)
def test_points_in_json_are_kept(folder, data):
    assert points_in(rpsls.load(write(folder, "a.json", data))) == parse(f"{OAK} moth>owl=2")


def test_an_html_grid_may_have_a_caption_and_bands(folder):
    page = (
        "<table><caption>The wood</caption><tr><th colspan=2 rowspan=2><th colspan=3>Opponent"
        "<tr><th>oak<th>moth<th>owl<tr><th rowspan=3>You<th>oak<td>-<td>W<td>L"
        "<tr><th>moth<td>L<td>-<td>W<tr><th>owl<td>W<td>L<td>-</table>"
    )
    assert points_in(rpsls.load(write(folder, "a.html", page))) == parse(OAK)


def as_workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def test_a_workbook_may_have_notes_on_other_sheets_but_not_rules(folder):
    rules = [("Winner", "Loser"), *parse(OAK)]
    game = rpsls.load(write(folder, "a.xlsx", as_workbook([["Ideas for later"]], rules)))
    assert 'The sheet is "Sheet2"' in game.source.read_as
    with pytest.raises(rpsls.RulesetError, match='"Sheet1" and "Sheet2"'):
        rpsls.load(write(folder, "a.xlsx", as_workbook(rules, [*rules, ("moth", "oak")])))


def as_ods(rows):
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows
    )
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", kind)
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Rules">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return data.getvalue()


def as_markdown(rows):
    header, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["-"] * len(header), *body])


def as_html(rows):
    lines = (f"  <tr>\n\n    <td>{'<td>'.join(row)}" for row in rows)
    return "<h1>A game</h1>\n<table>\n{}\n</table>".format("\n".join(lines))


def grid(names, wins, win, lose, tie):
    def cell(a, b):
        return win if (a, b) in wins else lose if (b, a) in wins else tie

    return [["", *names], *([a, *(cell(a, b) for b in names)] for a in names)]


def losers(names, wins):
    return {a: [b for b in names if (a, b) in wins] for a in names}


# Each takes the names and the wins, and returns the contents of a file.
WRITERS = {
    "results.csv": lambda *game: as_csv(grid(*game, "Win", "Lose", "Draw")),
    "payoffs.tsv": lambda *game: as_csv(grid(*game, 1, -1, 0), "\t"),
    "textbook.csv": lambda *game: as_csv(grid(*game, "1,-1", "-1,1", "0,0")),
    "ones.csv": lambda *game: as_csv(grid(*game, 1, 0, 0)),
    "chart.csv": lambda *game: as_csv(grid(*game, "1,5x", "0,5", ""), ";"),
    "excel.txt": lambda *game: as_csv(grid(*game, "W", "L", "T"), "\t").encode("utf-16"),
    "letters.md": lambda *game: as_markdown(grid(*game, "W", "L", "-")),
    "page.html": lambda *game: as_html(grid(*game, "win", "lose", "tie")),
    "book.xlsx": lambda *game: as_workbook(grid(*game, 1, -1, 0)),
    "book.ods": lambda *game: as_ods(grid(*game, "win", "lose", "tie")),
    "rows.csv": lambda *game: as_csv(
        [["Player", "Beats"], *([a, *others] for a, others in losers(*game).items())]
    ),
    "lists.csv": lambda *game: as_csv(
        [["Name", "Beats"], *([a, ", ".join(others)] for a, others in losers(*game).items())]
    ),
    "verbs.csv": lambda _, wins: as_csv(
        [["winner", "verb", "loser"], *([a, "zaps", b] for a, b in wins)]
    ),
    "pairs.csv": lambda names, wins: as_csv(
        [["A", "B", "Result"]]
        + [
            [a, b, "win" if (a, b) in wins else "draw"]
            for a in names
            for b in names
            if (b, a) not in wins
        ]
    ),
    "map.json": losers,
    "map.yaml": lambda *game: yaml.safe_dump({"version": 2, "rules": losers(*game)}),
    "verbs.json": lambda *game: {a: dict.fromkeys(bs, "zaps") for a, bs in losers(*game).items()},
    "verb-pairs.json": lambda *game: {
        a: [["zaps", b] for b in bs] for a, bs in losers(*game).items()
    },
    "objects.json": lambda *game: [{"name": a, "defeats": bs} for a, bs in losers(*game).items()],
    "types.json": lambda *game: {
        a: {"double_damage_to": bs, "half_damage_to": []} for a, bs in losers(*game).items()
    },
}


@st.composite
def games(draw):
    pool = [
        "oak",
        "moth",
        "owl",
        "fire",
        "fire truck",
        "épée",
        "scissors",
        "камень",
        "r2d2",
        "null",
    ]
    names = draw(st.lists(st.sampled_from(pool), min_size=2, max_size=7, unique=True))
    results = [draw(st.sampled_from([pair, pair[::-1], None])) for pair in combinations(names, 2)]
    wins = [pair for pair in results if pair]
    assume(wins)
    return names, wins


@pytest.mark.parametrize("name", WRITERS)
def test_any_ruleset_reads_back_from_each_shape(folder, name):
    # Each workbook is read by a new process.
    @settings(max_examples=3 if name.startswith("book") else 40)
    @given(games())
    def check(game):
        read = rpsls.load(write(folder, name, WRITERS[name](*game)))
        assert points_in(read) == dict.fromkeys(game[1], 1)

    check()


@st.composite
def damaged_files(draw):
    paths = [path for path in sorted(RULESETS.glob("[tfg]*/*")) if path.suffix != ".xlsx"]
    path = draw(st.sampled_from(paths))
    data = path.read_bytes()
    start = draw(st.integers(0, len(data)))
    added = draw(st.text(',;\n"[]{}:|-1 ', max_size=4)).encode()
    return path.name, data[:start] + added + data[start + draw(st.integers(0, 40)) :]


@settings(max_examples=200)
@given(damaged_files())
def test_a_damaged_file_gives_a_ruleset_or_a_refusal(tmp_path_factory, file):
    try:
        rpsls.load(write(tmp_path_factory.getbasetemp(), *file))
    except rpsls.RulesetError as error:
        # The catalogue turns a crash in a reader into a refusal with these words.
        assert "could not read" not in str(error)
