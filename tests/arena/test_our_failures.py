"""What goes wrong in the tournament's own machinery is never held against a bot."""

import sys
from pathlib import Path

import pytest

import rpsls
from rpsls_arena.running import starting
from rpsls_arena.running.process import BotProcess
from tests.support.bots import PAPER, ROCK, run_tournament, write_bots
from tests.support.command import wait_until

pytestmark = pytest.mark.usefixtures("folder")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a fork server")

# The first time, it is still thinking when its process notices that the server has gone.
SLOW_ONCE = """
import os, time
def think():
    if not os.path.exists({mark!r}):
        open({mark!r}, "w").close()
        time.sleep(20)
{loading}
def choose(view, moves):
    think()
    return "paper"
"""


@on_linux
@pytest.mark.parametrize(
    ("stage", "opponent"), [("ready", "rock.py"), ("move", "rock.py"), ("move", "random")]
)
def test_a_killed_fork_server_costs_no_bot_anything(monkeypatch, unconfined, stage, opponent):
    mark = Path("thinking").absolute()
    loading = "think()" if stage == "ready" else ""
    write_bots({"bot.py": SLOW_ONCE.format(mark=str(mark), loading=loading), "rock.py": ROCK})
    receive = BotProcess.receive
    killed = []

    def kill_once_and_receive(process, seconds):
        is_loading = not process.has_started
        if not killed and is_loading == (stage == "ready"):
            wait_until(mark.exists)
            killed.append(starting._servers[False].process)
            killed[0].kill()
        return receive(process, seconds)

    monkeypatch.setattr(BotProcess, "receive", kill_once_and_receive)
    results = run_tournament("bot.py", opponent, move_seconds=10)
    assert killed
    assert not results.faults
    assert results.standings == run_tournament("bot.py", opponent).standings


@on_linux
def test_a_server_that_dies_just_before_a_fork_is_replaced(monkeypatch):
    write_bots({"paper.py": PAPER, "rock.py": ROCK})
    fork = starting._Server.fork

    def die_first(server, *arguments):
        monkeypatch.setattr(starting._Server, "fork", fork)
        server.process.kill()
        server.process.wait()
        return fork(server, *arguments)

    monkeypatch.setattr(starting._Server, "fork", die_first)
    assert [row.mean for row in run_tournament("paper.py", "rock.py").standings] == [10, -10]


@pytest.mark.parametrize("can_fork", {False, starting.CAN_FORK})
def test_a_python_that_cannot_start_stops_the_run(monkeypatch, can_fork):
    write_bots({"paper.py": PAPER, "rock.py": ROCK})
    monkeypatch.setattr(starting, "CAN_FORK", can_fork)
    monkeypatch.setattr(starting, "_START", "raise SystemExit(1)")
    with pytest.raises(rpsls.RpslsError, match="not the bot's fault"):
        run_tournament("paper.py", "rock.py")
