"""Other people's documents, used when they lie beside the checkout and never committed."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"


def shared_files(pattern):
    """Parameters for a test: each matching file, or one skip that says why there are none."""
    found = [pytest.param(path, id=path.relative_to(SHARED).as_posix()) for path in sorted(SHARED.glob(pattern))]
    return found or [pytest.param(None, marks=pytest.mark.skip(reason="../shared is not beside this checkout"))]
