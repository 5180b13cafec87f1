"""What users stored with a release opens whole in every later one. Never edit these samples."""

import json
import shutil
from pathlib import Path

import rpsls
from rpsls_arena.running.confinement import can_confine
from tests.support import form
from tests.support.command import SAMPLES, run

FORMAT_1 = SAMPLES / "format-1"
# These have optional keys that an older reader can ignore, so no format's number changed.
ADDED_IN_1_2 = SAMPLES / "added-in-1.2"


def assert_is_the_weather(rules):
    assert rules.gestures == ("moon", "sun", "storm cloud", "wind")
    assert (rules.name, rules.source.title, rules.source.credit) == (
        "weather",
        "Weather",
        "The rpsls project",
    )
    pairs = [
        ("luna", "sun"),
        ("storm cloud", "sun"),
        ("🌙", "storm"),
        ("sun", "wind"),
        ("moon", "wind"),
    ]
    verdicts = [rules.judge(*pair) for pair in pairs]
    assert [(v.winner, v.points) for v in verdicts] == [
        (0, 2),
        (1, 0.5),
        (1, 1),
        (None, 0),
        (None, 0),
    ]
    assert verdicts[0].sentence == "The sun is eclipsed"
    assert rules.judge("wind", "storm cloud").sentence == "Wind scatters storm cloud far and wide"


def test_rulesets():
    assert_is_the_weather(rpsls.load(FORMAT_1 / "ruleset.toml"))
    cycle = rpsls.load(FORMAT_1 / "cycle.toml")
    assert (cycle.beats("b"), cycle.judge("a", "b").sentence) == (("a", "e"), "B bumps a")
    view = rpsls.Match(rpsls.load(FORMAT_1 / "variant.toml")).view(0)
    assert (len(view.mine.grid), len(view.hand), view.mine.deck_size) == (12, 5, 21)


def test_a_gesture_record_in_mid_round(folder):
    with rpsls.Sitting.resume(shutil.copy(FORMAT_1 / "gesture-record.json", folder)) as sitting:
        match = sitting.match
        assert_is_the_weather(match.game)
        assert (match.seed, match.rounds, sitting.against, match.locked(1)) == (
            7,
            5,
            "hunter",
            "wind",
        )
        view = match.view(0)
        assert (view.mine, view.my_points, view.their_points) == (
            ["moon", "storm cloud", "wind"],
            2,
            0.5,
        )
        sitting.submit(0, "storm cloud")
    assert match.view(0).losses == 2


def test_a_card_record_with_every_kind_of_move():
    # Its moves are legal only if every shuffle comes out as it did when it was played.
    match = rpsls.Match.from_json((FORMAT_1 / "card-record.json").read_bytes())
    view = match.view(0)
    assert (match.outcome.winner, view.turn, len(view.log)) == (0, 60, 71)
    assert len({event.move.action for event in view.log}) == 8


def test_a_tournament_folder_resumes_with_nothing_to_play(folder):
    for name in ("bots", "tournament"):
        shutil.copytree(FORMAT_1 / name, name)
    before = {path: path.stat().st_mtime_ns for path in Path("tournament/matches").iterdir()}
    arguments = ["bots", "random", "--game", "classic", "--rounds", 5, "--repeats", 2]
    results = json.loads(run("tournament", *arguments, "--out", "tournament", "--json").stdout)
    means = [(row["name"], row["mean"], row["forfeits"]) for row in results["standings"]]
    assert (results["seed"], means) == (
        7,
        [("random", 2, 0), ("paper", -2, 0), ("quitter", -4.25, 4)],
    )
    assert {
        path: path.stat().st_mtime_ns for path in Path("tournament/matches").iterdir()
    } == before
    forfeited = next(Path("tournament/matches").glob("paper-v-quitter-1-*"))
    assert "quitter forfeited. quitter.py, line 3" in run("replay", forfeited).stdout


def random_play(game, seed, moves):
    match = rpsls.Match(rpsls.load(game), seed=seed)
    bots = [rpsls.bot("random", match.game, seed + seat) for seat in (0, 1)]
    made = []
    for _ in range(moves):
        seat = match.waiting[0]
        made.append(str(bots[seat].choose(match.view(seat), match.moves(seat))))
        match.submit(seat, made[-1])
    return made


def sitting_play(sitting):
    for _ in range(4):
        sitting.play_bots()
        sitting.submit(0, "rock")
    return list(sitting.match.view(0).theirs)


def test_a_seed_gives_the_deals_and_the_random_moves_that_it_gave_in_version_1_0():
    assert random_play("rpsls", 5, 6) == ["lizard", "Spock", "paper", "rock", "rock", "scissors"]
    assert random_play("hidden-threat", 5, 6) == [
        "red 2 c3",
        "red 1 c4",
        "white b1",
        "white c1",
        "red 1 a2",
        "white a4",
    ]
    sitting = rpsls.Sitting(rpsls.load("rpsls"), seed=9)
    assert sitting_play(sitting) == ["Spock", "paper", "paper", "paper"]
    sitting.rematch()
    assert sitting_play(sitting) == ["lizard", "lizard", "lizard", "Spock"]


def test_a_record_of_format_2():
    match = rpsls.Match.from_json((SAMPLES / "format-2/resigned.json").read_bytes())
    assert (match.view(0).mine, match.outcome) == (["paper"], rpsls.Outcome(1, (1, 0), "resigned"))


def test_a_folder_resumes_though_its_built_in_ruleset_has_gained_emoji(folder):
    shutil.copytree(SAMPLES / "format-1-rps-7/tournament", "out")
    (played,) = Path("out/matches").iterdir()
    before = played.read_bytes()
    settings = {"game": "rps-7", "rounds": 5, "repeats": 1, "jobs": 1, "out": "out"}
    assert rpsls.tournament(["random", "nash"], **settings).pairs[0].mean == -3
    assert played.read_bytes() == before


def test_a_tournament_against_a_field_resumes_with_nothing_to_play(folder):
    shutil.copytree(FORMAT_1.with_name("format-2") / "field", "field")
    before = {path: path.stat().st_mtime_ns for path in Path("field/matches").iterdir()}
    arguments = ["nash", "--against", "random", "--game", "classic", "--rounds", 3, "--repeats", 2]
    assert json.loads(run("tournament", *arguments, "--out", "field", "--json").stdout)["seed"] == 7
    assert {path: path.stat().st_mtime_ns for path in Path("field/matches").iterdir()} == before


def test_a_folder_with_times_and_limits_gives_the_same_marks(folder):
    sample = SAMPLES / "added-in-2.0/marking"
    shutil.copytree(sample, ".", dirs_exist_ok=True)
    notes = []
    settings = {"game": "classic", "rounds": 3, "repeats": 2, "jobs": 1, "tell": notes.append}
    results = rpsls.tournament(["class"], against="random", out="tournament", **settings)
    # Without confinement, the two matches that a confined bot forfeited are played again.
    assert f"Matches reused from tournament: {4 if can_confine() else 2} of 4." in notes
    if can_confine():
        assert results.seconds == {"ann": 0, "bo": 0}
    marks = "tournament/students.csv"
    assert Path(marks).read_text() == (sample / marks).read_text()


def totals(sitting):
    return [line.text for line in sitting.screen.scene().totals][:4]


def test_a_sittings_json_of_format_1_keeps_its_totals_and_the_bots_locked_move():
    sitting = rpsls.Sitting.from_json((SAMPLES / "sitting-1.json").read_bytes())
    assert totals(sitting) == form.totals(3, 0, 3, 0)
    assert (sitting.match.best_of, sitting.match.locked(1)) == (3, "rock")


def test_a_sittings_json_with_totals_against_both_the_computer_and_a_friend():
    sitting = rpsls.Sitting.from_json((ADDED_IN_1_2 / "sitting.json").read_bytes())
    assert totals(sitting)[:3] == ["Total Games Played: 1", "Player 1 Won: 0", "Player 2 Won: 1"]
    sitting.switch(against="random")
    assert totals(sitting) == form.totals(2, 2, 0, 0)


def test_a_record_of_a_seat_that_was_handed_on():
    first, second = run("replay", ADDED_IN_1_2 / "handed-on.json").stdout.splitlines()[2:4]
    assert "Rock against Paper: Bo Wins" in first
    assert "played by Bo" in first
    assert "played by" not in second


def test_a_data_folder_with_a_challenge_won_and_a_game_with_hints(home):
    shutil.copytree(ADDED_IN_1_2 / "data-folder", home)
    with rpsls.Sitting(rpsls.load("classic")) as sitting:
        sitting.remember()
        assert [rung.name for rung in sitting.memory.rungs() if rung.is_beaten] == ["novice"]
        sitting.memory.carry_on()
        sitting.match.resign(1)
        assert sitting.memory.climb()[0].text == "You beat ensign with hints!"


def test_a_data_folder_with_open_ended_play_and_a_files_statistics(home):
    shutil.copytree(SAMPLES / "added-in-2.0" / "data-folder", home)
    ring = {"name": "ring", "gestures": ["a", "b", "c"], "cycle": "beats-next"}
    sitting = rpsls.Sitting(ring)
    sitting.remember()
    (saved,) = sitting.memory.saved_games()
    assert (saved.state, saved.standing[3:]) == ("open-ended", " after 3 rounds")
    sitting.memory.carry_on(saved)
    assert sitting.match.view(0).mine == ["a", "b", "c"]
    assert sum(sum(bot.rounds[:3]) for bot in sitting.memory.ladder()) == 3
    sitting.switch({**ring, "cycle": "beats-previous"})
    assert not any(bot.rounds for bot in sitting.memory.ladder())
