import pytest

from rebut.compiler.library import load_library
from tests.support.own_specs import faults_in, shipping_only, write


@pytest.fixture(scope="session")
def roles_only(tmp_path_factory):
    return shipping_only(tmp_path_factory.mktemp("shipped") / "specs")


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def faults(here, roles_only):
    def of(text):
        write(here, "protocols/mine.yaml", text)
        return faults_in(here, roles_only)

    return of


@pytest.fixture
def compiled(here, roles_only):
    def of(text):
        write(here, "protocols/mine.yaml", text)
        return load_library(here, roles_only).protocols["mine"].compiled

    return of
