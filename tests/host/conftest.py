from contextlib import ExitStack

import pytest

from tests.support.live import live


@pytest.fixture
def start(home, project):
    """start(script, lead=None, **env): Claude Code in the project, with the script as its model."""
    with ExitStack() as stack:
        yield lambda script, lead=None, **env: stack.enter_context(live(home, project, script, lead, **env))
