"""How many of a folder of rpscontest bots finish a match. Give the folder, and the rounds.

They are strangers' code, so only those that import nothing but arithmetic are run.
"""

import re
import sys
from hashlib import sha256
from pathlib import Path

import rpsls
from tests.benchmarks.measure import target

HARMLESS = {
    "random", "math", "collections", "operator", "itertools", "string", "re", "bisect", "heapq",
    "functools", "copy", "array", "fractions", "decimal", "time", "__future__", "cmath",
}  # fmt: skip
RISKY = r"\b(open|exec|execfile|eval|__import__|compile|getattr|__builtins__|__subclasses__)\b"


def is_harmless(file):
    text = file.read_text("latin-1")
    modules = re.findall(r"\bfrom[ \t]+([\w.]+)[ \t]+import\b.*|\bimport\b([^#\n;]*)", text)
    names = {(part.split() or [""])[0] for pair in modules for part in "".join(pair).split(",")}
    return names <= HARMLESS and not re.search(RISKY, text)


def our_half(folder):
    """The other half is kept back, for checking."""
    files = sorted(Path(folder).glob("*.py"))
    return [f for f in files if sha256(f.name.encode()).hexdigest()[0] < "8" and is_harmless(f)]


if __name__ == "__main__":
    files = our_half(sys.argv[1])[:: int(sys.argv[3]) if sys.argv[3:] else 1]
    results = rpsls.tournament(
        files, against="random", game="classic", rounds=int(sys.argv[2]), repeats=1, seed=1
    )
    print(*(fault.message for fault in results.faults), sep="\n")
    finished = sum(not row.forfeits for row in results.standings)
    target(f"Share of {len(files)} bots that finish", finished / len(files), at_least=0.95)
