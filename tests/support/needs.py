import os

import pytest


def need(present, reason):
    """Skip on a user's machine, but never in CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
