"""Where the shipped specs and the referee's source lie, in a wheel and in a checkout."""

from pathlib import Path

import rebut_referee

REFEREE = Path(rebut_referee.__file__).parent
_IN_WHEEL = Path(__file__).parent / "specs"
SPECS = _IN_WHEEL if _IN_WHEEL.is_dir() else REFEREE.parent / "specs"
