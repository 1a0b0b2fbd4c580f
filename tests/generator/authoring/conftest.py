import pytest


@pytest.fixture(autouse=True)
def inside_the_project(project, monkeypatch):
    monkeypatch.chdir(project)
