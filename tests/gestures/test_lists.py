"""Rules as sentences: a bare list is read at once, and prose once its gestures are named."""

import re
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rpsls
from tests.support.command import SAMPLES, run

RULESETS = SAMPLES / "rulesets"
CATALOGUE = rpsls.Catalogue()
RPS = "rock>scissors paper>rock scissors>paper"
NEWT = "heron>newt newt>gnat gnat>heron"
FROG = "heron>frog frog>gnat gnat>heron"
GARDEN = (
    "oak>moth oak>owl moth>owl moth>frost owl>frost owl>ivy frost>ivy frost>oak ivy>oak ivy>moth"
)


def pairs(text):
    return {tuple(win.split(">")) for win in text.split()}


def wins_in(game):
    return {(a.lower(), b.lower()) for a in game.gestures for b in game.beats(a)}


def read_named(path, wins):
    return wins_in(CATALOGUE.load(path, gestures=sorted({name for win in wins for name in win})))


def write(folder, name, text):
    (folder / name).write_text(text, "utf-8")
    return folder / name


@pytest.mark.parametrize(
    ("name", "wins"),
    [
        ("files/nested-bullets.md", NEWT),
        ("files/one-line.md", NEWT),
        ("tables/shouted.txt", GARDEN),
        ("guesses/indented.html", "tide>ember ember>moss moss>tide"),
        (
            "files/noun-after-loser.txt",
            "heron>newt heron>gnat newt>gnat newt>reed newt>otter gnat>reed gnat>otter "
            "reed>otter reed>heron otter>heron",
        ),
    ],
)
def test_a_bare_list_is_read_at_once(name, wins):
    assert wins_in(rpsls.load(RULESETS / name)) == pairs(wins)


def test_a_plural_name_may_have_a_verb_of_several_words(folder):
    text = (
        "REEDS SWAY OVER MOTH, HIDE OWL.\nMOTH DODGES OWL, OUTLASTS FROST.\n"
        "OWL IGNORES FROST & IVY.\nFROST NIPS IVY, CRACKS REEDS.\nIVY CHOKES REEDS, TRAPS MOTH."
    )
    wins = pairs(GARDEN.replace("oak", "reeds"))
    assert read_named(write(folder, "a.txt", text), wins) == wins
    assert wins_in(rpsls.load(folder / "a.txt")) == wins


def test_what_the_rules_command_prints_reads_back(folder):
    game = rpsls.load(write(folder, "glico.txt", run("rules", "glico").stdout))
    assert wins_in(game) == pairs(RPS)
    assert [game.judge(*pair).points for pair in sorted(pairs(RPS))] == [6, 3, 6]


@pytest.mark.parametrize(
    ("name", "wins"),
    [
        *((f"files/{name}.md", NEWT) for name in ("arrow-wins", "chain", "long-readme")),
        *((f"guesses/{name}.md", FROG) for name in ("heading-en", "lead-in", "names-recited")),
        ("files/prose-outvotes.md", NEWT),
        ("files/prompt-line.md", "reiher>molch molch>mücke mücke>reiher"),
        ("guesses/short-name-zh.md", "铁锤>锯条 锯条>网 网>铁锤"),
        ("tables/readme.md", GARDEN),
        ("tables/letters.md", GARDEN),
    ],
)
def test_rules_among_prose_are_read_only_when_their_gestures_are_named(name, wins):
    with pytest.raises(rpsls.RulesetError, match=r"rpsls new mine.toml GESTURE\.\.\. --from"):
        rpsls.load(RULESETS / name)
    assert read_named(RULESETS / name, pairs(wins)) == pairs(wins)


@pytest.mark.parametrize(
    "text",
    [
        (RULESETS / "guesses/group-rule.md").read_text("utf-8"),
        (RULESETS / "guesses/no-rules.md").read_text("utf-8"),
        (RULESETS / "files/emoji-and-more.md").read_text("utf-8"),
        "Oak beats moth and more. Moth beats owl and more. Owl beats oak and more.",
        "Oak beats dust and moth. Moth beats owl. Owl beats oak.",
        "Storm always wins\nOak beats moth\nMoth beats owl\nOwl beats oak",
        "Rock -> paper -> scissors -> rock",
        "Game shows score",
        "Rock beats scissors. Paper beats rock.",
    ],
)
def test_anything_but_a_whole_bare_list_is_refused(folder, text):
    with pytest.raises(rpsls.RulesetError, match=r"GESTURE\.\.\."):
        rpsls.load(write(folder, "a.txt", text))


@pytest.mark.parametrize(
    "text",
    [
        "Rock vs Paper -> Paper wins\nRock vs Scissors -> Rock wins\nPaper vs Scissors = Scissors",
        "Rock beats scissors but loses to paper. Scissors beat paper.",
        "### Rock\nBeats scissors.\n### Paper\nBeats rock.\n### Scissors\nBeats paper.",
        "- Rock beats:\n  - Scissors\n- Paper beats:\n  - Rock\n- Scissors beat:\n  - Paper",
        "<ul><li>Rock <b>beats</b> scissors<li>Paper beats rock<li>Scissors beat paper</ul>",
        "Remember that rock beats scissors, which beats paper, which beats rock, so think first.",
        ":fist: Rock beats :v: Scissors\n\n:v: Scissors beat Paper\n\nPaper beats :fist: Rock",
        "Rock is beaten by paper, paper is cut by scissors, and scissors are crushed by rock.",
        "Rock: wins against scissors, loses to paper, and ties with itself. Scissors cut paper.",
        "```\nRock > Scissors\nScissors > Paper\nPaper > Rock\n```",
        "- Rock beats scissors\n- ~~Rock beats paper~~\n- Paper beats rock\n"
        "<!-- Paper beats scissors -->\n- Scissor beats paper",
        "| A | B | Winner |\n|-|-|-|\n| Rock | Scissors | Rock |\n| Rock | Paper | Paper |\n"
        "| Paper | Scissors | Scissors |",
    ],
)
def test_each_way_that_a_readme_states_the_rules_is_read(folder, text):
    readme = f"# A game\n\nPick rock, paper or scissors.\n\n{text}\n\nHave fun."
    assert read_named(write(folder, "README.md", readme), pairs(RPS)) == pairs(RPS)


@pytest.mark.parametrize(
    ("text", "wins"),
    [
        ("Цапля ловит жабу. Жаба ест муху. Муха кусает цаплю.", "цапля>жаба жаба>муха муха>цапля"),
        ("Kuş, arıyı yer. Arı, ayıyı sokar. Ayı, kuşu kovar.", "kuş>arı arı>ayı ayı>kuş"),
    ],
)
def test_a_name_is_found_in_its_other_forms(folder, text, wins):
    assert read_named(write(folder, "a.md", text), pairs(wins)) == pairs(wins)


@pytest.mark.parametrize(
    "doubtful",
    [
        "Ember bounces off tide.",
        "Ember beats tide? No.",
        "Myth: ember beats tide.",
        "Some say that ember beats tide.",
        "Ember beats tide. Tide beats ember.",
        "",
    ],
)
def test_a_pair_that_is_not_settled_is_left_for_the_user_to_fill_in(folder, doubtful):
    write(folder, "notes.md", f"My game. Ember burns moss. Moss drinks tide. {doubtful}")
    output = run("new", "mine.toml", "ember", "tide", "moss", "--from", "notes.md").stdout
    assert "ember against tide" in output
    assert "ember against tide has no rule" in run("check", "mine.toml", status=1).stdout
    text = (folder / "mine.toml").read_text("utf-8")
    write(folder, "mine.toml", re.sub(r'# (?="Tide beats)', "", text))
    assert wins_in(rpsls.load("mine.toml")) == pairs("tide>ember ember>moss moss>tide")


def losers(names, wins):
    by_winner = {a: [b for b in names if (a, b) in wins] for a in names}
    return [(a, beaten) for a, beaten in by_winner.items() if beaten]


SHAPES = {
    "bullets": lambda _, wins: "\n".join(f"- {a.capitalize()} beats {b}" for a, b in wins),
    "numbered": lambda _, wins: "\n".join(f"1. The {a} **zaps** the {b}." for a, b in wins),
    "against": lambda _, wins: "\n".join(f"{a} is strong against {b}" for a, b in wins),
    "losses": lambda _, wins: "\n".join(f"{b} loses to {a}" for a, b in wins),
    "one sentence": lambda _, wins: ", ".join(f"{a} crushes {b}" for a, b in wins) + ".",
    "several losers": lambda *game: "\n".join(
        f"{a} beats {' and '.join(beaten)}." for a, beaten in losers(*game)
    ),
    "signs": lambda _, wins: "\n".join(f"* {a} > {b}" for a, b in wins),
    "arrows": lambda _, wins: "\n\n".join(f"{b} vs {a} → {a} wins" for a, b in wins),
    "nested bullets": lambda *game: "\n".join(
        f"- {a}\n  - beats {', '.join(beaten)}" for a, beaten in losers(*game)
    ),
    "html": lambda _, wins: "<ol>\n" + "".join(f"  <li>{a} eats {b}\n" for a, b in wins) + "</ol>",
}
PROSE = """the a player computer game score picks shows starts ends round install run with and
    more button screen keeps first quickly terminal then chooses of to"""


@st.composite
def whole_games(draw):
    pool = ["oak", "moth", "owl", "fire", "ivy", "fire truck", "épée", "scissors", "камень", "r2d2"]
    names = draw(st.lists(st.sampled_from(pool), min_size=3, max_size=6, unique=True))
    wins = [draw(st.sampled_from([pair, pair[::-1]])) for pair in combinations(names, 2)]
    return names, draw(st.permutations(wins))


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=25)
@given(game=whole_games(), title=st.sampled_from(["", "# A game\n\n", "Who beats whom\n\n"]))
def test_any_whole_game_reads_back_from_each_shape_of_list(tmp_path_factory, shape, game, title):
    path = write(tmp_path_factory.mktemp("list"), "a.md", title + SHAPES[shape](*game))
    assert wins_in(rpsls.load(path)) == set(game[1])


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=15)
@given(game=whole_games(), data=st.data())
def test_prose_around_the_rules_never_changes_them(tmp_path_factory, shape, game, data):
    names, wins = game
    sentence = st.lists(st.sampled_from(PROSE.split()), min_size=2, max_size=10).map(" ".join)
    sentence |= st.sampled_from([f"Pick {', '.join(names)} and more", f"You chose {names[0]}"])
    title, before, after = (". ".join(data.draw(st.lists(sentence, max_size=4))) for _ in range(3))
    text = f"# {title}\n\n{before}\n\n{SHAPES[shape](names, wins)}\n\n## More\n\n{after}\n"
    assert read_named(write(tmp_path_factory.mktemp("page"), "README.md", text), wins) == set(wins)
