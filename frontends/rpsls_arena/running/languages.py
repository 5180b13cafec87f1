"""How to run a program, by its file's suffix."""

import shlex
import shutil
import sys
from pathlib import PurePath
from typing import NamedTuple

#: The formats in which any file runs as a program.
PROGRAM_FORMATS = ("lines", "args")
#: It follows the file's name in the fault of a bot whose language is not available.
NOT_RUN = " was not run: "


class Language(NamedTuple):
    #: What a teacher must install.
    name: str
    #: FILE stands for the program's file, CLASS for its main class, and MB for the memory limit.
    run: str
    #: SOURCES stands for the source files. It writes into the folder .build.
    compile: str = ""
    #: How its programs flush their output, if they must.
    flush: str = ""

    @property
    def tools(self) -> list[str | None]:
        """The paths of the programs that it needs, with None for any that is not installed."""
        names = shlex.split(self.run)[:1] + shlex.split(self.compile)[:1]
        return [shutil.which(name) for name in names if name not in ("FILE", _BINARY)]


_BINARY = ".build/bot.exe"
# Otherwise Java plans for the whole machine's memory and cores, and writes into /tmp.
_JAVA = "-XX:MaxRAM=MBm -XX:MaxRAMPercentage=60 -XX:+UseSerialGC -XX:-UsePerfData"
_JAVASCRIPT = Language("Node.js", "node FILE")
_PERL = Language("Perl", "perl FILE", flush="$| = 1")
_EXECUTABLE = Language("", "FILE")
LANGUAGES = {
    ".js": _JAVASCRIPT,
    ".mjs": _JAVASCRIPT,
    ".cjs": _JAVASCRIPT,
    ".java": Language(
        "a Java Development Kit",
        f"java {_JAVA} -Dfile.encoding=UTF-8 -Duser.home=. -Djava.io.tmpdir=. -cp .build CLASS",
        f"javac {_JAVA.replace('-XX', '-J-XX')} -encoding UTF-8 -proc:none -Xmaxerrs 3 "
        "-d .build SOURCES",
        "out.flush()",
    ),
    ".rb": Language("Ruby", "ruby FILE", flush="$stdout.flush"),
    ".pl": _PERL,
    ".perl": _PERL,
    ".php": Language("PHP", "php -d display_errors=stderr FILE"),
    ".lua": Language("Lua", "lua FILE", flush="io.flush()"),
    ".sh": Language("Bash", "bash FILE"),
    ".c": Language(
        "a C compiler", _BINARY, f"cc -O2 -w -o {_BINARY} SOURCES -lm", "fflush(stdout)"
    ),
    ".cpp": Language("a C++ compiler", _BINARY, f"c++ -O2 -w -o {_BINARY} SOURCES", "std::endl"),
}
_PYTHON = Language("Python", shlex.join([sys.executable, "-u", "FILE"]))


def language_of(file: str) -> Language:
    """Return the language of a file that runs as a program."""
    suffix = PurePath(file).suffix.lower()
    return _PYTHON if suffix == ".py" else LANGUAGES.get(suffix, _EXECUTABLE)
