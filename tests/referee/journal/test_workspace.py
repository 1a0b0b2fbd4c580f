import pytest

from rebut_referee.errors import RefusalError
from rebut_referee.journal.api import active_changes, change_of, find_change


def make(changes, *names):
    for name in names:
        (changes / name).mkdir(parents=True)


def test_the_nearest_workspace_upwards_is_used(changes, tmp_path):
    make(tmp_path, "app/openspec/changes/auth", "app/src/deep", "app/src/openspec")
    assert find_change(str(tmp_path / "app/src/deep"), "auth") == str(tmp_path / "app/openspec/changes/auth")


def test_an_active_change_comes_before_an_archived_one_and_that_before_a_dated_one(changes):
    make(changes, "archive/auth", "archive/2026-01-01-auth")
    for expected in ("auth", "archive/auth", "archive/2026-01-01-auth"):
        assert find_change(".", "auth") == str(changes / expected)
        (changes / expected).rmdir()


@pytest.mark.parametrize("name", ["../x", ".", "..", "", "archive", "archive/old", "auth/specs", "AUTH", "/tmp", "o.d"])
def test_a_name_is_never_a_path_or_a_pattern(run, changes, tmp_path, name):
    make(changes, "../x", "archive/old", "archive/2026-01-01-old", "auth/specs")
    assert run(name, "archive") == (1, "", f'error: no change is named "{name}"\nhint: the active changes are: auth\n')
    assert list(tmp_path.rglob("*.jsonl")) == []


def test_the_end_of_an_archived_name_does_not_match(run, changes):
    (changes / "auth").rmdir()
    make(changes, "archive/user-auth", "archive/2026-01-01-user-auth")
    message = 'error: no change is named "auth"\nhint: make its folder in openspec/changes/ first\n'
    assert run("auth", "archive") == (1, "", message)


def test_a_name_archived_twice_needs_its_date(run, changes):
    make(changes, "archive/2026-01-01-ui", "archive/2026-02-02-ui")
    message = 'error: several archived changes are named "ui"\nhint: use one of: 2026-01-01-ui, 2026-02-02-ui\n'
    assert run("ui", "archive") == (1, "", message)
    assert run("2026-02-02-ui", "archive").status == 0


def test_a_linked_folder_is_not_a_change(run, changes, tmp_path):
    make(tmp_path, "outside/old")
    (changes / "link").symlink_to(tmp_path / "outside")
    (changes / "archive").symlink_to(tmp_path / "outside")
    assert run("link", "archive") == (1, "", 'error: "link" is a symbolic link\nhint: a change must be a real folder\n')
    assert run("old", "archive").status == 1
    assert change_of(str(changes / "link/tasks.md")) is None
    assert change_of(str(changes / "archive/old/tasks.md")) is None
    assert list(tmp_path.rglob("*.jsonl")) == []


def test_outside_a_workspace_there_are_no_changes(tmp_path):
    assert active_changes(str(tmp_path)) == []
    with pytest.raises(RefusalError, match="not in an OpenSpec workspace"):
        find_change(str(tmp_path), "auth")


def test_active_changes_are_the_visible_folders_but_the_archive(changes):
    make(changes, "archive/old", ".trash", "api")
    (changes / "README.md").touch()
    assert active_changes(str(changes / "auth")) == ["api", "auth"]


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("auth", "auth"),
        ("auth/specs/archive/not-yet.md", "auth"),
        ("archive/2026-01-01-ui/tasks.md", "archive/2026-01-01-ui"),
        ("archive", None),
        ("README.md", None),
        ("auth/../../project.md", None),
        ("../../notopenspec/changes/auth/x.md", None),
    ],
)
def test_a_path_belongs_to_the_change_that_holds_it(changes, path, change):
    make(changes, "archive/2026-01-01-ui", "../../notopenspec/changes/auth")
    (changes / "README.md").touch()
    assert change_of(str(changes / path)) == (change and str(changes / change))
