"""``nox`` runs every check. ``nox -s benchmark -- NAME`` runs one benchmark."""

import nox

nox.options.sessions = ["lint", "tests"]
nox.options.reuse_venv = "yes"

PROJECT = nox.project.load_toml("pyproject.toml")


def install(session: nox.Session, group: str) -> None:
    session.install("--editable", ".", *nox.project.dependency_groups(PROJECT, group))


@nox.session
def lint(session: nox.Session) -> None:
    """Style, types and the import rules."""
    install(session, "lint")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("mypy")
    session.run("lint-imports")


@nox.session
def tests(session: nox.Session) -> None:
    """The tests, with the examples in the docs."""
    install(session, "test")
    session.run("pytest", *(session.posargs or ["--numprocesses=auto", "--maxprocesses=4"]))


@nox.session
def windows(session: nox.Session) -> None:
    """The tests on a Windows Python, under Wine. tools/wine.py says what that needs."""
    session.run("xvfb-run", "-a", "python", "tools/wine.py", *session.posargs, external=True)


@nox.session
def benchmark(session: nox.Session) -> None:
    """One of the modules in tests/benchmarks, with its arguments."""
    if not session.posargs:
        session.error("Name a benchmark, as in: nox -s benchmark -- speed")
    install(session, "benchmark")
    name, *arguments = session.posargs
    if name == "tournaments":
        # Its other games need gigabytes, and pin versions that clash with the other peers.
        session.install("--no-deps", "kaggle-environments")
    session.run("python", "-m", f"tests.benchmarks.{name}", *arguments)


@nox.session
def train(session: nox.Session) -> None:
    """Make the admiral's weights again for one variant."""
    install(session, "train")
    session.run("python", "tools/train_admiral.py", *session.posargs)


@nox.session
def fuzz(session: nox.Session) -> None:
    """Fuzz one parser: ruleset, shape, record, move, message or reply."""
    install(session, "fuzz")
    session.run("python", "tools/fuzz.py", *session.posargs)
