import pytest

from rebut.projects import current_project
from tests.support.repos import make_repo
from tests.support.results import second_opinion


@pytest.fixture
def project_from(monkeypatch):
    def look(folder):
        folder.mkdir(parents=True, exist_ok=True)
        monkeypatch.chdir(folder)
        return current_project()

    return look


def test_with_no_runs_it_is_the_project_that_install_would_choose(repo, project_from):
    repo.write({"web/.rebut/config.json": "{}"})
    assert project_from(repo.root / "docs/research") == repo.path
    assert project_from(repo.root / "web/src") == str(repo.root / "web")


def test_the_nearest_folder_with_runs_wins(repo, project_from):
    repo.write({"web/.rebut/config.json": "{}"})
    second_opinion(repo.root)
    second_opinion(repo.root / "docs", on="spikes.md")
    assert project_from(repo.root / "docs/research") == str(repo.root / "docs")
    assert project_from(repo.root / "web") == repo.path


def test_runs_outside_the_repository_are_not_its_own(repo, project_from):
    second_opinion(repo.root)
    inner = make_repo(repo.root / "vendor/inner")
    assert project_from(inner.root / "src") == inner.path


def test_the_home_folder_is_not_the_project_of_all_below_it(home, project_from):
    make_repo(home, {"plan.md": "# A plan\n"})
    second_opinion(home, on="plan.md")
    assert project_from(home / "notes") == str(home / "notes")
    assert project_from(home) == str(home)


def test_it_is_a_real_path(repo, tmp_path, project_from):
    (tmp_path / "link").symlink_to(repo.root)
    assert project_from(tmp_path / "link/docs") == repo.path
