"""Stopping a tournament, and continuing it from its folder."""

import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import rpsls
from tests.support.bots import PAPER, RANDOM_BOT, ROCK, run_tournament, write_bots
from tests.support.command import COMMAND, run, wait_until

pytestmark = pytest.mark.usefixtures("folder")


def snapshot(folder="out"):
    """Return a stamp for each file, which changes when the file is written."""
    files = [path for path in Path(folder).rglob("*") if path.is_file() and path.name[0] != "."]
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}


def replayed(before):
    """Return the pairs whose matches have been written since the snapshot."""
    changed = (name for name, stamp in snapshot("out/matches").items() if before.get(name) != stamp)
    return sorted(name.rsplit("-", 2)[0] for name in changed)


def test_only_what_is_missing_damaged_or_outdated_is_played_again():
    with_helper = "import plan\ndef choose(view, moves): return plan.MOVE"
    write_bots(
        {"c/a.py": RANDOM_BOT, "c/b.py": ROCK, "c/c.py": with_helper, "c/plan.py": "MOVE = 'rock'"}
    )
    first = run_tournament("c", out="out", seed=None)
    before = snapshot()
    assert (run_tournament("c", out="out", seed=None), replayed(before)) == (first, [])
    next(Path("out/matches").glob("a-v-b-*")).write_text("{")
    assert (run_tournament("c", out="out", seed=None), replayed(before)) == (first, ["a-v-b"] * 2)
    assert [copy.read_text() for copy in Path("out/matches").glob("*.1.json")] == ["{"]
    before = snapshot()
    write_bots({"c/d.py": PAPER})
    run_tournament("c", out="out", seed=None)
    assert replayed(before) == ["a-v-d", "b-v-d", "c-v-d"]
    write_bots({"c/plan.py": "MOVE = 'paper'"})
    assert ("b", "c", -10) in map(astuple, run_tournament("c", out="out", seed=None).pairs)


@pytest.mark.parametrize(
    ("entrant", "change", "expected"),
    [
        ("nash", {"seed": 2}, "seed: 1, not 2"),
        ("nash", {"rounds": 11}, "rounds: 10, not 11"),
        ("nash", {"move_seconds": 0.5}, "move_seconds: 1, not 0.5"),
        ("nash", {"game": "rpsls"}, "not the same game"),
        ("novice", {}, r"not the same entrants\). To continue it, also enter nash\."),
    ],
)
def test_a_folder_from_a_different_tournament_is_refused_and_untouched(entrant, change, expected):
    run_tournament("random", "nash", out="out")
    before = snapshot()
    with pytest.raises(rpsls.RpslsError, match=expected):
        run_tournament("random", entrant, out="out", **change)
    assert snapshot() == before


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("report.html", "mine", "no tournament.json"),
        ("tournament.json", "[]", "damaged"),
        ("tournament.json", '{"folder": "rpsls tournament", "format": 3}', "newer rpsls"),
    ],
)
def test_someone_elses_files_are_not_overwritten(name, text, expected):
    write_bots({f"out/{name}": text})
    with pytest.raises(rpsls.RpslsError, match=expected):
        run_tournament("random", "nash", out="out")
    assert Path("out", name).read_text() == text


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGHUP", "SIGKILL"])
def test_an_interrupted_tournament_leaves_no_process_and_goes_on(
    folder, unconfined, signal_name, jobs
):
    gate, stuck = folder / "gate", folder / "stuck"
    sleeper = f"""
        import os
        def choose(view, moves):
            while os.path.exists({str(gate)!r}): open({str(stuck)!r}, "w").close()
            return "rock"
    """
    write_bots({"c/a.py": RANDOM_BOT, "c/b.py": RANDOM_BOT, "c/z.py": sleeper, "gate": ""})
    arguments = ["tournament", "c", "--rounds", "20", "--repeats", "2", "--seed", "1", "--json"]
    arguments += ["--move-seconds", "100", "--jobs", str(jobs)]
    command = [COMMAND, *arguments, "--out", "out"]
    scratch = folder / "scratch"
    scratch.mkdir()
    options = {"env": {**os.environ, "TMPDIR": str(scratch)}, "start_new_session": True}
    with subprocess.Popen(command, stderr=subprocess.PIPE, **options) as process:
        try:
            wait_until(lambda: stuck.exists() and list(Path("out/matches").glob("*.json")))
            descendants = psutil.Process(process.pid).children(recursive=True)
        finally:
            # A terminal sends Ctrl-C, and its own closing, to the whole group.
            send = os.kill if signal_name == "SIGKILL" else os.killpg
            send(process.pid, getattr(signal, signal_name))
        wait_until(lambda: all(map(is_gone, descendants)))
        assert b"Traceback" not in process.stderr.read()
    wait_until(lambda: not list(scratch.iterdir()))
    gate.unlink()
    kept = snapshot("out/matches")
    resumed = json.loads(run(*arguments, "--out", "out").stdout)
    assert resumed == json.loads(run(*arguments).stdout)
    assert resumed["faults"] == []
    assert kept.items() <= snapshot("out/matches").items()


def test_a_student_can_withdraw_from_a_download_that_is_unpacked_later():
    write_bots({f"unpacked/{name}/bot.py": ROCK for name in ("ann", "bo", "cy")})
    run_tournament(shutil.make_archive("class", "zip", "unpacked"), out="out")
    before = snapshot()
    shutil.rmtree("unpacked/cy")
    standings = run_tournament("unpacked", out="out").standings
    assert ([row.name for row in standings], replayed(before)) == (["ann", "bo"], [])


def test_more_repeats_add_to_a_folder_and_a_locked_csv_hides_no_results():
    run_tournament("random", "nash", out="out")
    before = snapshot()
    notes = []
    Path("out/standings.csv").unlink()
    Path("out/standings.csv").mkdir()
    results = run_tournament("random", "nash", out="out", repeats=2, tell=notes.append)
    assert (results.standings[0].matches, replayed(before)) == (2, ["random-v-nash"])
    assert "Matches reused from out: 1 of 2." in notes
    assert "Cannot write" in notes[-1]


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files, as only POSIX can")
@pytest.mark.parametrize(("max_bytes", "named"), [(100, "scratch folder"), (9000, "out")])
def test_a_disk_with_no_room_is_named_and_the_run_goes_on_later(max_bytes, named):
    import resource

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, max_bytes))

    write_bots({"c/a.py": f"import plan\n{RANDOM_BOT}", "c/plan.py": "#" * 200, "c/b.py": ROCK})
    arguments = ["tournament", "c", "--rounds", "3000", "--repeats", "2", "--seed", "1", "--json"]
    command = [COMMAND, *arguments, "--out", "out", "--jobs", "1"]
    # Python would leave its cache of each new module cut short, and later tests would fail on that.
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    failed = subprocess.run(
        command, capture_output=True, text=True, preexec_fn=fill_the_disk, env=env
    )
    assert failed.returncode == 1
    assert "Traceback" not in failed.stderr
    assert named in failed.stderr.splitlines()[-1]
    assert run(*arguments, "--out", "out").stdout == run(*arguments).stdout


def test_a_stored_match_of_another_length_is_played_again():
    write_bots({"a.py": PAPER, "b.py": ROCK})
    run_tournament("a.py", "b.py", rounds=60, out="long")
    run_tournament("a.py", "b.py", rounds=3, out="out")
    shutil.copytree("long/matches", "out/matches", dirs_exist_ok=True)
    assert run_tournament("a.py", "b.py", rounds=3, out="out").pairs[0].mean == 3


def test_a_raised_limit_replays_just_the_matches_that_went_over_it():
    slow = "import time\ndef choose(view, moves): return time.sleep(0.7) or 'paper'"
    write_bots(
        {"c/slow.py": slow, "c/stone.py": ROCK, "c/wrong.py": "def choose(view, moves): pass"}
    )
    settings = {"against": "random", "rounds": 1, "out": "out", "overage_seconds": 0}
    first = run_tournament("c", **settings, move_seconds=0.4)
    assert [fault.kind for fault in first.faults] == ["timeout", "illegal"]
    before = snapshot()

    def stop(done, total):
        raise KeyboardInterrupt

    # The folder has its new limits by now, which must not make the old matches look current.
    with pytest.raises(KeyboardInterrupt):
        run_tournament("c", **settings, move_seconds=9, progress=stop)
    notes = []
    second = run_tournament("c", **settings, move_seconds=9, tell=notes.append)
    assert ([fault.bot for fault in second.faults], replayed(before)) == (
        ["wrong"],
        ["slow-v-random"],
    )
    assert "Matches to play again, because a bot ran out of time under lower limits: 1." in notes
    before = snapshot()
    run_tournament("c", **settings, move_seconds=9, megabytes=2048)
    assert replayed(before) == ["wrong-v-random"]


def test_a_new_version_of_an_installed_bot_plays_its_matches_again(monkeypatch):
    def play(*entrants):
        notes = []
        against = ["hunter", "random"]
        results = run_tournament(*entrants, against=against, out="out", tell=notes.append)
        return {pair.mean for pair in results.pairs if pair.b == "hunter"}, notes

    write_bots({"a.py": ROCK, "b.py": ROCK})
    with monkeypatch.context() as older:
        older.setattr("rpsls_bots.hunter.Hunter.choose", lambda self, view, moves: "scissors")
        assert play("a.py")[0] == {10}
    before = snapshot()
    # An upgrade leaves the package's new version in the name of a folder.
    Path("site/rpsls-99.dist-info").mkdir(parents=True)
    monkeypatch.setattr(sys, "path", [*sys.path, "site"])
    (mean,), notes = play("a.py", "b.py")
    assert mean < 0
    assert replayed(before) == ["a-v-hunter", "b-v-hunter", "b-v-random"]
    assert "Matches to play again, because the bot hunter has changed: 1." in notes
    # Until the code changes again, no bot is asked for its old moves.
    monkeypatch.setattr("rpsls_bots.hunter.Hunter.choose", None)
    assert "Matches reused from out: 4 of 4." in play("a.py", "b.py")[1]


def test_a_new_version_of_a_programs_own_bot_plays_its_matches_again():
    write_bots({"stone.py": ROCK})
    for move, mean, reused in [("paper", 10, False), ("paper", 10, True), ("rock", 0, False)]:
        bot = SimpleNamespace(choose=lambda view, moves, move=move: move)
        spec = rpsls.BotSpec("mine", "", lambda game, chance, bot=bot: bot)
        notes = []
        results = run_tournament(spec, "stone.py", out="out", tell=notes.append)
        assert (results.pairs[0].mean, "reused" in "".join(notes)) == (mean, reused)
