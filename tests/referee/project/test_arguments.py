"""What the user types arrives intact, or is refused with the cause."""

import pytest

from rebut.compiler.library import load_library
from rebut.render.hooks import shared_data
from rebut_referee import limits
from rebut_referee.errors import EmptyTargetError, RefusalError
from rebut_referee.project.arguments import split_words
from rebut_referee.project.config import DEFAULTS
from rebut_referee.project.targets import Where
from rebut_referee.runs.opening import Start, prepare
from tests.support.scripts import PLAN, PLAN_PATH

LIBRARY = load_library(None)


@pytest.fixture
def opening(repo):
    def open_with(line, cwd="", typed=True):
        name, _, raw = line.partition(" ")
        where = Where(repo.path, str(repo.root / cwd), typed)
        return prepare(
            Start(LIBRARY.protocol_named(name).compiled, shared_data(LIBRARY), DEFAULTS, split_words(raw), where, {})
        )

    return open_with


@pytest.mark.parametrize(
    "text",
    [
        'Is "this" `rm -rf $HOME` safe?',
        "It's two\nlines,  spaced",
        "Should --force be the default here?",
        "a | b",
        "キャッシュは安全?",
    ],
)
def test_a_question_arrives_as_it_was_typed(opening, text):
    assert opening(f"/second-opinion {text}")["target"]["text"] == text


@pytest.mark.parametrize(
    ("name", "typed", "lens"),
    [
        ("a b.md", "a b.md", None),
        ("a b.md", '"a b.md" | cost', "cost"),
        ("a b.md", "a\\ b.md", None),
        ("a b.md", '@"a b.md"', None),
        ("a b.md", "“a b.md”", None),
        ("a.md", "@a.md|cost", "cost"),
        ("a.md", "  ./a.md  |  what a `lawyer` | $USER would ask ", "what a `lawyer` | $USER would ask"),
        ("a|b.md", "a|b.md", None),
        ("a | b.md", "a | b.md | cost", "cost"),
        ("it's é $HOME.md", "it's é $HOME.md", None),
    ],
)
def test_a_files_name_and_a_lens_are_told_apart(repo, opening, name, typed, lens):
    repo.write({name: PLAN})
    opened = opening(f"/debate {typed}")
    assert (opened["target"]["path"], opened["args"]["lens"]) == (name, lens)


@pytest.mark.parametrize("typed", ["x.md", PLAN_PATH])
def test_a_path_is_found_from_the_current_folder_or_the_root(opening, typed):
    assert opening(f"/debate {typed}", cwd="docs/research")["target"]["path"] == PLAN_PATH


@pytest.mark.parametrize(
    ("typed", "command"),
    [
        ('--check "pytest -k \\"a b\\" | tee $LOG"', 'pytest -k "a b" | tee $LOG'),
        ("--check='make test'", "make test"),
        ("--check make", "make"),
    ],
)
def test_a_check_command_arrives_intact(opening, typed, command):
    opened = opening(f"/dev-loop Fix add() {typed}")
    assert (opened["target"]["text"], opened["args"]["check"]) == ("Fix add()", command)


def test_files_and_a_question_are_both_kept(opening):
    opened = opening(f"/council calc.py {PLAN_PATH} Do they agree? --mode propose")
    assert opened["target"]["paths"] == ["calc.py", PLAN_PATH]
    assert (opened["args"]["words"], opened["authority"]) == ("Do they agree?", "propose")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("/debate nowhere.md", "nowhere.md does not exist"),
        ("/second-opinion docs/nowhere.md", "docs/nowhere.md does not exist"),
        ("/second-opinion calc.py docs/nowhere.md", "docs/nowhere.md does not exist"),
        ("/second-opinion --dif", "unknown option --dif"),
        ("/council --diff main", "main is a revision, not a question"),
        ("/debate docs", "docs is a folder"),
        ("/debate ../outside.md", "is outside the project"),
        ("/debate link.md", "is outside the project"),
        ("/council calc.py --mode write", "--mode must be one of read-only, propose, change, not 'write'"),
        ("/council calc.py --mode", "--mode needs a value"),
        ("/council calc.py --mode propose --mode change", "--mode is given twice"),
        ("/dev-loop Fix it", "--check is required"),
        ('/dev-loop Fix it --check "make test', "the quote after --check is never closed"),
        pytest.param("/council " + "a" * (limits.ARGUMENT_CHARACTERS + 1), "longer than 100,000 characters", id="long"),
    ],
)
def test_a_slip_is_refused_with_its_cause(repo, opening, line, message):
    (repo.root.parent / "outside.md").write_text(PLAN)
    (repo.root / "link.md").symlink_to("../outside.md")
    with pytest.raises(RefusalError) as refusal:
        opening(line)
    assert message in refusal.value.message
    assert refusal.value.hint


@pytest.mark.parametrize("line", ["/debate empty.md", "/council --diff", "/council --staged"])
def test_an_empty_target_starts_nothing(repo, opening, line):
    repo.commit({"empty.md": "\ufeff \r\n"})
    with pytest.raises(EmptyTargetError):
        opening(line)


def test_only_the_user_may_name_a_file_that_git_ignores(repo, opening):
    repo.write({".env": "SECRET=hunter2\n"})
    assert opening("/contract .env")["target"]["path"] == ".env"
    with pytest.raises(RefusalError, match="is ignored by git"):
        opening("/contract .env", typed=False)


def test_a_lens_without_its_bar_gets_a_hint(opening):
    with pytest.raises(RefusalError) as refusal:
        opening(f"/debate {PLAN_PATH} security")
    assert refusal.value.hint == "put a | after the file"


@pytest.mark.parametrize("arguments", ["calc.py", "--diff"])
def test_a_council_freezes_the_state_of_git(repo, opening, arguments):
    repo.write({"calc.py": "changed = True\n"})
    target = opening(f"/council {arguments}")["target"]
    assert (target["head"], target["branch"], target["dirty"]) == (repo.git("rev-parse", "HEAD"), "main", True)
