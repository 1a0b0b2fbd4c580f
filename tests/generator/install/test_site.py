import pytest

from rebut.install.site import choose_site
from rebut_referee.errors import RefusalError


@pytest.mark.parametrize("mark", [".git", ".claude", ".rebut"])
def test_the_default_is_the_project_around_the_current_folder(tmp_path, monkeypatch, mark):
    (tmp_path / mark).mkdir()
    (tmp_path / "src").mkdir()
    monkeypatch.chdir(tmp_path / "src")
    assert choose_site(None, False).folder == tmp_path / ".claude"


def test_the_home_folder_is_never_taken_for_a_project(home, monkeypatch):
    (home / ".claude").mkdir()
    (home / "notes").mkdir()
    monkeypatch.chdir(home / "notes")
    assert choose_site(None, False).project == home / "notes"
    with pytest.raises(RefusalError, match="add --user"):
        choose_site(home, False)


def test_user_honours_claude_config_dir(tmp_path, home, monkeypatch):
    assert choose_site(None, True).folder == home / ".claude"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path))
    assert choose_site(None, True).folder == tmp_path
