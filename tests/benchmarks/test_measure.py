import subprocess
import sys

import pytest

from tests.support.command import ROOT


@pytest.mark.parametrize(("value", "status"), [(3, 0), (1, 1)])
def test_a_benchmark_that_misses_its_target_fails_once_it_has_finished(value, status):
    program = (
        f"from tests.benchmarks.measure import *; target('x', {value}, at_least=2); print('end')"
    )
    result = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True)
    assert (result.returncode, result.stdout.split()[-1]) == (status, b"end")
