"""``nox`` runs every check. ``nox -s benchmark -- NAME`` runs one benchmark."""

import os
import shutil
from pathlib import Path

import nox

nox.options.sessions = ["lint", "javascript", "tests", "lowest"]
nox.options.default_venv_backend = "uv|virtualenv"
nox.options.reuse_venv = "yes"

# The tests start the command hundreds of times, which is slow without cached bytecode.
WITH_BYTECODE = {"PYTHONDONTWRITEBYTECODE": None}
IN_PARALLEL = ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
# Between them, these use every dependency.
QUICK_TESTS = [
    "tests/cli/test_command.py",
    "tests/cli/test_rulesets.py",
    "tests/core/test_hooks.py",
    "tests/core/test_memory.py",
    "tests/gestures/test_editing.py",
    "tests/gestures/test_pictures.py",
    "tests/gestures/test_shapes.py",
    "tests/gestures/test_suggestions.py",
    "tests/arena/test_confinement.py",
    "tests/arena/test_formats.py",
    "tests/arena/test_results.py",
    "tests/tk/test_rulesets.py",
    "tests/web/test_store.py",
]
POPULAR_PACKAGES = ["fastapi==0.115.12", "gTTS==2.5.4"]
# These pins need no lock file: Biome pins its own binaries, and TypeScript depends on nothing.
JAVASCRIPT_TOOLS = ["@biomejs/biome@2.6.11", "typescript@5.9.3"]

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


@nox.session(venv_backend="none")
def javascript(session: nox.Session) -> None:
    """Check the page's JavaScript: its format, lint and types. Only CI must have Node."""
    if not (shutil.which("node") and shutil.which("npm")):
        if os.environ.get("CI"):
            session.error("CI must check the JavaScript. Install Node and npm")
        session.skip("Node and npm are not installed")
    folder = Path(session.cache_dir, "javascript").resolve()
    options = ["--prefix", str(folder), "--save-exact", "--ignore-scripts", "--prefer-offline"]
    session.run("npm", "install", *options, "--no-audit", "--no-fund", *JAVASCRIPT_TOOLS)
    tools = folder / "node_modules"
    session.chdir("frontends/rpsls_web")
    session.run("node", str(tools / "@biomejs/biome/bin/biome"), "check", "--error-on-warnings")
    session.run("node", str(tools / "typescript/bin/tsc"), "--checkJs", "--project", ".")


@nox.session
def tests(session: nox.Session) -> None:
    """The tests, with the examples in the docs."""
    install(session, "test")
    session.run("pytest", *(session.posargs or IN_PARALLEL), env=WITH_BYTECODE)


@nox.session
def lowest(session: nox.Session) -> None:
    """Some of the tests with the lowest version of each dependency, beside what apps have."""
    session.install("--dry-run", "--quiet", ".", *POPULAR_PACKAGES)
    pins = [need.replace(">=", "==") for need in PROJECT["project"]["dependencies"]]
    # A newer pytest needs a newer pluggy.
    tools = [each for each in nox.project.dependency_groups(PROJECT, "test") if "dask" not in each]
    session.install("--editable", ".", *pins, *tools, "pytest<8.1")
    session.run("pytest", *IN_PARALLEL, *(session.posargs or QUICK_TESTS), env=WITH_BYTECODE)


@nox.session
def windows(session: nox.Session) -> None:
    """The tests on a Windows Python, under Wine. tools/wine.py says what that needs."""
    # The script downloads Windows wheels with pip, which uv leaves out of a new environment.
    session.install("pip")
    # Windows keeps a window inside the screen, and the default one is too small for some tests.
    display = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1200x24"]
    session.run(*display, "python", "tools/wine.py", *session.posargs, external=True)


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
