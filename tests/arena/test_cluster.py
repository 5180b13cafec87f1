"""A real Dask scheduler and two worker processes, all on loopback."""

import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import rpsls
from rpsls_arena.running.confinement import can_confine
from tests.support.bots import RANDOM_BOT, run_tournament, write_bots
from tests.support.command import run, wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
SETTINGS = {"rounds": 30, "repeats": 4}


@pytest.fixture
def cluster(folder):
    def start(program, *arguments):
        home = folder / f"home-{len(processes)}"
        home.mkdir()
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments, *LOOPBACK]
        process = stack.enter_context(
            subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL)
        )
        stack.callback(process.kill)
        processes.append(process)

    with ExitStack() as stack:
        processes = []
        scheduler_file = folder / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", scheduler_file)
        wait_until(lambda: scheduler_file.exists() and scheduler_file.read_text().endswith("}"), 60)
        address = json.loads(scheduler_file.read_text())["address"]
        for _ in range(2):
            start("worker", address, "--nthreads", "1", "--no-nanny")
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, *processes


def test_a_cluster_gives_the_local_result_even_when_a_worker_is_killed(cluster):
    address, _, *workers = cluster
    with_helper = "import plan\ndef choose(view, moves): return plan.pick(moves)"
    write_bots(
        {
            "c/a.py": RANDOM_BOT,
            "c/b.py": with_helper,
            "c/plan.py": "from random import choice as pick",
        }
    )
    if can_confine():
        write_bots({"c/nosy.py": f"open({str(Path('odd.toml').resolve())!r})\n{RANDOM_BOT}"})
    Path("odd.toml").write_text('gestures = ["x", "y", "z"]\ncycle = "beats-next"')
    local = run_tournament("c", "oracle", game="odd.toml", **SETTINGS)
    assert [fault.bot for fault in local.faults] == ["nosy"] * can_confine()
    arguments = ["c", "oracle", "--game", "odd.toml", "--rounds", 30, "--repeats", 4, "--seed", 1]
    output = run("tournament", *arguments, "--cluster", address, "--json").stdout
    assert json.loads(output) == local.to_dict()

    def kill_a_worker_and_delete_the_files(done, total):
        if done == 2:
            workers[0].kill()
            # The workers never had these files to read.
            for path in (Path("odd.toml"), *Path("c").iterdir()):
                path.unlink()

    options = {"cluster": address, "progress": kill_a_worker_and_delete_the_files}
    assert run_tournament("c", "oracle", game="odd.toml", **options, **SETTINGS) == local
    assert workers[0].wait() != 0


def test_lost_workers_are_reported_and_a_lost_scheduler_ends_the_run(cluster, capfd):
    address, scheduler, *workers = cluster
    notes = []

    def lose_the_workers(done, total):
        if done > 0:
            for worker in workers:
                worker.kill()

    def lose_the_scheduler(note):
        notes.append(note)
        if "no workers left" in note:
            scheduler.kill()

    events = {"progress": lose_the_workers, "tell": lose_the_scheduler}
    with pytest.raises(rpsls.RpslsError, match="is gone"):
        run_tournament("random", "nash", cluster=address, repeats=500, **events)
    assert "no workers left" in notes[-1]
    assert "Traceback" not in capfd.readouterr().err


def test_without_dask_the_message_says_how_to_get_it(folder):
    Path("distributed.py").write_text("raise ImportError")
    arguments = ["tournament", "random", "nash", "--cluster", "tcp://127.0.0.1:1"]
    assert ".[dask]" in run(*arguments, status=1, PYTHONPATH=str(folder)).stderr
