"""The one way to run git: it writes nothing, fetches nothing and starts no program that a repository names."""

from __future__ import annotations

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextvars import ContextVar
from typing import TypedDict

from rebut_referee.errors import RefusalError
from rebut_referee.project.worktrees import nearest_checkout

TIMEOUT_SECONDS = 30

_SETTINGS = (
    "core.fsmonitor=",
    f"core.hooksPath={os.devnull}",
    "core.quotePath=false",
    "color.ui=false",
    "core.splitIndex=false",
)
_INHERITED = ("GIT_CONFIG_", "GIT_CEILING_DIRECTORIES", "GIT_DISCOVERY_ACROSS_FILESYSTEM", "GIT_EXEC_PATH")
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # stops a partial clone's fetch where git predates GIT_NO_LAZY_FETCH
    "LC_ALL": "C",
}
_NO_REPOSITORY_OR_CONFIG = {"GIT_DIR": os.devnull, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
_NEVER_FILTER = (
    "cat-file check-attr check-ignore config diff-tree for-each-ref ls-tree merge-base read-tree remote rev-parse "
    "symbolic-ref"
)
_OF_THE_CALLERS_REPOSITORY = ("GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES")
_ABOUT_THE_ROOT = (("--show-toplevel",), ("--is-inside-work-tree",))

_answers: ContextVar[dict[tuple[str, ...], bytes]] = ContextVar("answers")


class GitMissingError(RefusalError):
    """No git is on the PATH."""


class GitTimeoutError(RefusalError):
    """Git did not answer, which says nothing about the folder."""


class State(TypedDict):
    head: str | None
    branch: str | None
    dirty: bool


class Objects:
    """Reads many objects through one process."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Objects:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.kill()
            with contextlib.suppress(BrokenPipeError), self._process:
                self._process = None

    def read(self, object_id: str, most: int) -> bytes | None:
        """No more than `most` bytes of it. None if git does not have it."""
        self._process = self._process or subprocess.Popen(
            [*_git(self._folder, []), "cat-file", "--batch"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=_environment(self._folder, isolated=False),
        )
        asking, answers = self._process.stdin, self._process.stdout
        assert asking is not None
        assert answers is not None
        asking.write(f"{object_id}\n".encode())
        asking.flush()
        header = answers.readline().split()
        size = int(header[2]) if len(header) == 3 else None
        data = None if size is None else answers.read(min(size, most))
        if size is None or size > most:
            self.__exit__()  # Starting again is quicker than reading to the end of a huge file.
        else:
            answers.readline()
        return data


@contextlib.contextmanager
def settled() -> Iterator[None]:
    """For one look at the project, in which git is asked each question about its settings and its root only once."""
    token = _answers.set(_answers.get({}))
    try:
        yield
    finally:
        _answers.reset(token)


def run(
    folder: str,
    command: str,
    *arguments: str,
    stdin: bytes = b"",
    isolated: bool = False,
    variables: dict[str, str] | None = None,
) -> bytes:
    """What the command printed. Status 1 is git's "no" or "they differ"; anything worse is refused.

    An `isolated` command sees no repository and none of the user's configuration.
    """
    question = (folder, command, *arguments)
    answers = _answers.get({}) if command == "config" or arguments in _ABOUT_THE_ROOT else {}
    if question in answers:
        return answers[question]
    filters = [] if isolated or command in _NEVER_FILTER.split() else _filters_off(folder)
    try:
        done = subprocess.run(
            [*_git(folder, filters), command, *arguments],
            input=stdin,
            capture_output=True,
            env={**_environment(folder, isolated=isolated), **(variables or {})},
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except (FileNotFoundError, PermissionError):
        raise GitMissingError("git is not installed", "install git, or name the files to review") from None
    except subprocess.TimeoutExpired:
        raise GitTimeoutError(f"git {command} took more than {TIMEOUT_SECONDS} seconds", "try again") from None
    if done.returncode not in (0, 1):
        cause = done.stderr.decode("utf-8", "replace").strip().partition("\n")[0]
        raise RefusalError(f"git {command} failed: {cause}", "run `git status` in the project to see what is wrong")
    answers[question] = done.stdout
    return done.stdout


def line(folder: str, command: str, *arguments: str) -> str:
    return os.fsdecode(run(folder, command, *arguments)).rstrip("\n")


def records(folder: str, command: str, *arguments: str, stdin: bytes = b"") -> list[str]:
    return os.fsdecode(run(folder, command, "-z", *arguments, stdin=stdin)).split("\0")[:-1]


def is_repository(folder: str) -> bool:
    """False with no git as well. A repository that git will not open is refused, in git's words."""
    try:
        return line(folder, "rev-parse", "--is-inside-work-tree") == "true"
    except RefusalError as error:
        if isinstance(error, GitMissingError) or "not a git repository" in error.message:
            return False
        raise


def root_of(folder: str) -> str | None:
    """None unless git will open a repository here."""
    if nearest_checkout(folder) is None and "GIT_WORK_TREE" not in os.environ:
        return None
    try:
        return os.path.realpath(line(folder, "rev-parse", "--show-toplevel"))
    except GitTimeoutError:
        raise
    except RefusalError:
        return None


def attributes(root: str, paths: list[str], names: list[str], commit: str | None = None) -> dict[tuple[str, str], str]:
    """The value of each attribute for each path, by the checkout's `.gitattributes` or by a commit's."""
    asked = os.fsencode("".join(f"{path}\0" for path in paths))
    if commit is None:
        fields = records(root, "check-attr", "--stdin", *names, stdin=asked)
    else:
        with tempfile.TemporaryDirectory() as folder:
            index = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
            run(root, "read-tree", "--no-sparse-checkout", commit, variables=index)
            printed = run(root, "check-attr", "-z", "--cached", "--stdin", *names, stdin=asked, variables=index)
        fields = os.fsdecode(printed).split("\0")
    return dict(zip(zip(fields[::3], fields[1::3]), fields[2::3]))


def matching(paths: list[str], patterns: list[str], *, any_case: bool = False) -> set[str]:
    """Those that a `.gitignore` of these patterns would match. Git is asked in an empty repository."""
    if not paths or not patterns:
        return set()
    with tempfile.TemporaryDirectory() as folder:
        for name in ("objects", "refs", "info"):
            os.makedirs(os.path.join(folder, ".git", name))
        settings = f"[core]\nignoreCase = {any_case}\nexcludesFile = {os.devnull}\n"
        for name, text in (
            ("HEAD", "ref: refs/heads/main\n"),
            ("config", settings),
            ("info/exclude", "\n".join(patterns)),
        ):
            with open(os.path.join(folder, ".git", name), "wb") as file:
                file.write(text.encode("utf-8", "replace"))
        asked = os.fsencode("".join(f"./{path}\0" for path in paths))
        options = ("-z", "--no-index", "--stdin")
        printed = run(folder, "check-ignore", *options, stdin=asked, isolated=True, variables={"GIT_DIR": ".git"})
    return {path.removeprefix("./") for path in os.fsdecode(printed).split("\0")[:-1]}


def commit_of(project: str, revision: str) -> str | None:
    if revision.startswith("-") or not revision.isprintable():
        return None
    found = line(project, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
    return found if found.isalnum() else None  # a range or a negation prints more than an id


def state(project: str) -> State | None:
    """None unless git will open a repository. The head is None before the first commit, and the branch if detached."""
    if not root_of(project):
        return None
    branch = line(project, "symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/")
    # Looking into a submodule would run the filters of its own configuration.
    changes = run(project, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty", "--", ".")
    return {"head": commit_of(project, "HEAD"), "branch": branch or None, "dirty": bool(changes)}


def is_ignored(project: str, relative: str) -> bool:
    """Whether the project's repository, or one nested on the way, ignores this path. It need not exist."""
    parts = relative.split("/")
    for depth in range(1, len(parts)):
        folder = os.path.join(project, *parts[:depth])
        if os.path.exists(os.path.join(folder, ".git")):
            return is_ignored(project, "/".join(parts[:depth])) or is_ignored(folder, "/".join(parts[depth:]))
    return is_repository(project) and _ignores(project, relative)


def filter_names(folder: str) -> set[str]:
    keys = records(folder, "config", "--name-only", "--get-regexp", r"^filter\..*\.(clean|smudge|process)$")
    return {key.removeprefix("filter.").rpartition(".")[0] for key in keys}


def _ignores(folder: str, relative: str) -> bool:
    # With the index, check-ignore reads the path as a pattern and dies inside a submodule.
    matched = records(folder, "check-ignore", "--no-index", "--stdin", stdin=os.fsencode(f"./{relative}\0"))
    return bool(matched) and not records(folder, "ls-files", "--", f":(literal){relative}")


def _filters_off(folder: str) -> list[str]:
    """Git has no switch for clean filters, so each configured one is emptied by name."""
    names = filter_names(folder)
    if any("=" in name for name in names):
        raise RefusalError('a git filter with "=" in its name cannot be switched off', "rename it in git's config")
    return [f"filter.{name}.{key}" for name in names for key in ("clean=", "smudge=", "process=", "required=false")]


def _git(folder: str, settings: list[str]) -> list[str]:
    options = [word for setting in (*_SETTINGS, *settings) for word in ("-c", setting)]
    return ["git", "--no-pager", "-C", folder, *options]


def _environment(folder: str, *, isolated: bool) -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or (name.startswith(_INHERITED) and not isolated)
    }
    return {**kept, **_ENVIRONMENT, **(_NO_REPOSITORY_OR_CONFIG if isolated else _callers_repository(folder))}


def _callers_repository(folder: str) -> dict[str, str]:
    """What git told the hook that runs us, such as the index of `git commit -a`. It holds for no other repository."""
    given = {name: os.environ[name] for name in _OF_THE_CALLERS_REPOSITORY if name in os.environ}
    if "GIT_DIR" in os.environ and "GIT_WORK_TREE" in os.environ:
        given |= {name: os.path.abspath(os.environ[name]) for name in ("GIT_DIR", "GIT_WORK_TREE")}
    return given if given and nearest_checkout(folder) == nearest_checkout(os.getcwd()) else {}
