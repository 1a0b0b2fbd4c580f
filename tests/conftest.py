import functools
import gc
import os
import shutil
import signal

import pytest
from hypothesis import HealthCheck, settings

from rebut.sources import documents
from tests.support.repos import Repo
from tests.support.scripts import make_project

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

MEMORY = "/dev/shm"
ROOM_BYTES = 4_000_000_000


def pytest_configure():
    # A background job ignores Ctrl-C, and so would every program that a test starts and then interrupts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # On a disk, making, syncing and deleting the tests' files takes longer than the tests do.
    if "TMPDIR" not in os.environ and _is_roomy_and_runs_programs(MEMORY):
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", MEMORY)
    # Hundreds of tests load the same shipped specs.
    documents.parse_yaml = functools.lru_cache(100)(documents.parse_yaml)


def pytest_itemcollected(item):
    marks = {mark.name for mark in item.iter_markers()}
    if "search" in marks or (marks & {"host", "external"} and "smoke" not in marks):
        item.add_marker("slow")


def pytest_collection_finish():
    # What is loaded by now lives to the end, and would be searched for garbage again and again.
    gc.freeze()
    gc.set_threshold(50_000)


def _is_roomy_and_runs_programs(folder):
    if not os.access(folder, os.W_OK):
        return False
    found = os.statvfs(folder)
    return found.f_bavail * found.f_frsize > ROOM_BYTES and not found.f_flag & os.ST_NOEXEC


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets an empty home, and none of the caller's Claude Code, git or rebut settings."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("CLAUDE", "ANTHROPIC", "REBUT_", "XDG_", "GIT_", "PYTHONDONTWRITEBYTECODE")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for who in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{who}_NAME", "test")
        monkeypatch.setenv(f"GIT_{who}_EMAIL", "test@example.invalid")
    return folder


@pytest.fixture
def repo(tmp_path):
    """A small git repository with a plan, an OpenSpec change and a failing check."""
    original = tmp_path.parent / "original-project"  # Copying it is quicker than running git.
    if not original.exists():
        make_project(original, "--template=")
    return Repo(shutil.copytree(original, tmp_path / "project"))


@pytest.fixture
def project(repo):
    return repo.root
