"""Bots in other languages."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import psutil
import pytest

import rpsls
from rpsls_arena.entering.entrants import from_files
from rpsls_arena.running import confinement, languages
from tests.support.bots import PAPER, ROCK, moves_in, run_tournament, write_bots
from tests.support.command import run, wait_until
from tests.support.needs import need

pytestmark = [
    pytest.mark.usefixtures("folder"),
    pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell"),
]
CYCLE = "def choose(view, moves): return moves[(view.played + 1) % len(moves)]"
# Each plays rock, and then copies its opponent.
COPIERS = {
    "js/bot.js": """
        console.log(require("./first"));
        require("readline").createInterface({ input: process.stdin }).on("line", console.log);
    """,
    "js/first.js": r'module.exports = process.env.RPSLS_GESTURES.split("\n")[0];',
    "java/src/game/Bot.java": """\ufeffpackage game;
        public class Bot {
            public static void main(String[] args) {
                System.out.println(First.MOVE);
                new java.util.Scanner(System.in).forEachRemaining(System.out::println);
            }
        }
    """,
    "java/src/game/First.java": 'package game; class First { static String MOVE = "rock"; }',
    "java/build.sh": "exit 1",
    "c/bot.c": """
        #include <stdio.h>
        #include "first.h"
        int main(void) {
            char line[99];
            for (puts(first()); !fflush(stdout) && fgets(line, 99, stdin);) fputs(line, stdout);
        }
    """,
    "c/first.h": "char *first(void);",
    "c/first.c": 'char *first(void) { return "ro"; }',
    "ruby/bot.rb": '$stdout.sync = true; puts "Rock"; $stdin.each_line { |line| puts line }',
    "perl/bot.pl": r'$| = 1; print "rock\n"; print while <STDIN>;',
    "shell/bot.sh": b"echo rock\r\nwhile read -r line; do echo $line; done\r\n",
    "executable/bot": "#!/bin/sh\necho rock\nexec cat",
}


def play(*entrants, **settings):
    write_bots({"field/cycle.py": CYCLE})
    usual = {"against": "field/cycle.py", "rounds": 4, "game": "rpsls", "out": "out"}
    results = run_tournament(*entrants, **usual | settings)
    return results, {fault.bot: f"{fault.kind} {fault.message}" for fault in results.faults}


def test_a_class_may_write_in_any_language():
    for tool in ("node", "javac", "cc", "ruby", "perl"):
        need(shutil.which(tool), f"{tool} is not installed")
    write_bots({f"class/{name}": source for name, source in COPIERS.items()})
    results, faults = play(shutil.make_archive("class", "zip", "class"), load_seconds=60)
    students = {name.partition("/")[0] for name in COPIERS}
    assert (faults, {row.name: row.format for row in results.standings}) == (
        {},
        dict.fromkeys(students, "lines"),
    )
    for student in students:
        assert moves_in("out", student) == [["rock", "paper", "scissors", "lizard"]]


def test_a_program_is_compiled_once(monkeypatch):
    # A stand-in for a compiler, whose output differs each time that it runs.
    script = 'echo "#!/bin/sh\necho $$ >&2; yes rock" > $0; chmod +x $0'
    compiler = f"sh -c '{script}' .build/bot.exe"
    language = languages.LANGUAGES[".c"]._replace(compile=f"{compiler} SOURCES")
    monkeypatch.setitem(languages.LANGUAGES, ".c", language)
    write_bots({"bot.c": "main()"})
    play("bot.c", repeats=3)
    printed = {
        "".join(json.loads(path.read_text())["tournament"]["printed"])
        for path in Path("out/matches").iterdir()
    }
    assert len(printed) == 1
    assert printed.pop().strip().isdecimal()


def test_a_program_that_fails_is_told_why(folder):
    need(shutil.which("cc") and shutil.which("perl"), "a C compiler or Perl is not installed")
    programs = {
        "typo.c": ("int main(void) {\n  return nothing;\n}", "load .*typo.c:2:.*nothing"),
        "buffered.pl": (r'print "rock\n"; <STDIN>;', r"load .*flush its output, as with \$\| = 1"),
        "crash.sh": ("echo rock; read; echo oops >&2; exit 3", "error .*round 2.*status 3.. oops"),
        "once.sh": ("printf rock", "exit .*round 2.*args:once.sh"),
        "wrong.sh": ("echo bazooka; cat", "illegal .*bazooka.*only for moves"),
        "slow.sh": ("echo rock; sleep 99", "timeout .*round 2.*more than 0.3 s"),
    }
    if confinement.can_confine():
        write_bots({"marks/all.h": "dummy"})
        programs["nosy.c"] = f'#include "{folder}/marks/all.h"\nmain() {{}}', "load .*is confined"
    write_bots({f"all/{name}": source for name, (source, _) in programs.items()})
    _, faults = play("all", move_seconds=0.3, overage_seconds=0, load_seconds=3)
    for name, (_, expected) in programs.items():
        assert re.match(expected, faults[Path(name).stem])


def test_a_program_for_each_move_gets_both_histories_and_keeps_its_files():
    programs = {
        "copier.sh": 'if [ $# = 0 ]; then printf V; else printf "${2: -1}"; fi',
        "diary.sh": "if [ -e seen ]; then echo L; else echo R; fi; sleep 0.1; touch seen",
        "stays.sh": "echo S; echo $$ >&2; exec sleep 99",
        "old.py": "import sys\nprint 'RP'[len(sys.argv[1:] and sys.argv[1]) / 2]",
    }
    write_bots({f"all/{name}": source for name, source in programs.items()})
    results, faults = play("args:all")
    assert faults == {}
    assert {row.name: moves_in("out", row.name)[0] for row in results.standings} == {
        "copier": ["Spock", "paper", "scissors", "lizard"],
        "diary": ["rock", "lizard", "lizard", "lizard"],
        "stays": ["scissors"] * 4,
        "old": ["rock", "rock", "paper", "paper"],
    }
    wait_until(lambda: not psutil.pid_exists(int(results.printed["stays"].split()[-1])))


def test_a_script_beside_python_bots_runs_only_if_it_is_named():
    script = "yes rock"
    write_bots({"all/a.py": PAPER, "all/run.sh": script, "all/tools/go.sh": script})
    write_bots({"class/ann/bot.py": ROCK, "class/ann/run.sh": script, "class/grade.sh": script})
    results = run_tournament("all", "class")
    assert [(row.name, row.format) for row in results.standings] == [
        ("a", "rpsls"),
        ("ann", "rpsls"),
    ]
    assert [row.name for row in run_tournament("all", "all/run.sh").standings] == ["a", "run"]


def test_a_missing_language_is_named_and_stops_nobody_else(monkeypatch):
    language = languages.LANGUAGES[".rb"]._replace(run="no-such-ruby FILE")
    monkeypatch.setitem(languages.LANGUAGES, ".rb", language)
    write_bots({"class/ann/bot.rb": "puts 'rock'", "class/bo/bot.py": PAPER, "class/cy/a.go": ""})
    notes = []
    results, faults = play("class", tell=notes.append)
    assert [row.name for row in results.standings] == ["bo"]
    assert [fault.bot for fault in results.faults if fault.not_run] == ["ann", "cy"]
    assert "cannot run that kind of file" in faults["cy"]
    assert [note for note in notes if "Install" in note] == ["Install Ruby to run ann."]
    assert Path("out/students.csv").read_text().count(",not run,") == 2
    assert "Did not load" not in Path("out/report.html").read_text("utf-8")


def test_a_program_is_entered_only_without_a_current_python_bot_and_never_a_test():
    # In order of time.
    files = "a/bot.js a/helper.js a/old/bot.py b/run.sh b/app.js b/src/bot.py c/bot.py c/late.js"
    files += " d/Mine.java d/MineTest.java e/Bot.java e/Main.java"
    for time, name in enumerate(files.split()):
        write_bots({f"class/{name}": PAPER})
        os.utime(f"class/{name}", (1e9 + time,) * 2)
    chosen = [entrant.file for entrant in from_files("class")]
    assert chosen == ["bot.js", "src/bot.py", "bot.py", "Mine.java", "Bot.java"]


def test_a_program_can_be_debugged_and_played_against():
    write_bots({"bot.sh": 'echo "$RPSLS_ROUNDS rounds" >&2; echo lizard; exec cat'})
    output = run("debug", "bot.sh", "--rounds", 2).stdout
    assert "2 rounds\n" in output
    assert "Round 1: Lizard against" in output
    sitting = rpsls.Sitting("rpsls", against="bot.sh")
    for gesture in ("Spock", "rock"):
        sitting.screen.submit(gesture)
        sitting.play_bots()
    assert sitting.match.view(0).theirs == ["lizard", "Spock"]
