"""The manual's examples run, and its links lead to files and headings that exist.

Each page runs in an empty folder, from top to bottom. A block whose first line is a comment with a
file name is saved as that file. A pycon block is a doctest. In a console block each ``$ rpsls``
line runs, and its output must match, where ``...`` stands for anything.
"""

import doctest
import re
import shlex

import pytest

from tests.support.command import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def runnable(page):
    return any(language in ("pycon", "console") for language, _ in blocks(page))


@pytest.mark.parametrize("page", list(filter(runnable, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, folder, monkeypatch):
    monkeypatch.syspath_prepend(folder)
    names = {}
    for language, text in blocks(page):
        if named := re.match(r"(?:#|//) ([\w/-]+\.\w+)\n", text):
            (folder / named[1]).parent.mkdir(exist_ok=True)
            (folder / named[1]).write_text(text, "utf-8")
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            assert (
                not doctest.DocTestRunner(optionflags=LOOSELY).run(test, clear_globs=False).failed
            )
            names = test.globs
        elif language == "console":
            for command, expected in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", text, re.M):
                check_command(command, expected)


def check_command(command, expected):
    *feed, command = command.split(" | ")
    typed = shlex.split(feed[0])[1].replace("\\n", "\n") if feed else ""
    program, *arguments = shlex.split(command, comments=True)
    assert program == "rpsls"
    result = run(*arguments, typed=typed, status=int(command.endswith("# exits with 1")))
    output = result.stdout or result.stderr
    assert doctest.OutputChecker().check_output(expected or "...", output, LOOSELY), output


def prose(page):
    """The page without its code blocks, where a comment would look like a heading."""
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)


def anchors(page):
    """The anchors that GitHub gives the page's headings. It numbers those that repeat."""
    found = set()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.M):
        anchor = slug = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{slug}-{repeats}"
        found.add(anchor)
    return found


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@every_page
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_code_that_a_page_shows_from_an_example_is_really_there():
    examples = "".join(path.read_text("utf-8") for path in (ROOT / "docs/examples").rglob("*.py"))
    shown = [text for page in PAGES for language, text in blocks(page) if language == "python"]
    excerpts = [text for text in shown if not text.startswith("# ")]
    assert excerpts
    assert [text for text in excerpts if text not in examples] == []
