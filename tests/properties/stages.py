"""What a history reviews: a project, the command typed in it, and the truth about its target."""

from rebut_referee import limits
from rebut_referee.project import git
from tests.properties.cast import COMMANDS
from tests.support.repos import Repo, make_repo
from tests.support.scripts import CHANGE, FILES, PLAN_PATH

SECRET = "hunter2-in-no-brief"
_DOCUMENTS = {
    "battle-test": [f"{CHANGE}/proposal.md", f"{CHANGE}/design.md"],
    "council": [PLAN_PATH, "docs/spikes.md"],
    "dev-loop": [f"{CHANGE}/tasks.md"],
    "spikes": ["docs/spikes.md"],
}
_TASK = "Make add() add"
_TAKE_DIFFS = ("second-opinion", "council")
_DIFFS = {"working tree": "--diff", "staged": "--staged", "range": "main...work", "another branch": "work"}
# Git's processes cost more than all the rest of a history, so most histories do without.
_WITH_GIT, _WITH_A_DIFF = 0.01, 0.15


def set_stage(protocol, dice, folder, patch):
    if protocol in _TAKE_DIFFS and dice.random() < _WITH_A_DIFF:
        stage = Diff(protocol, dice, folder)
    else:
        stage = Documents(protocol, dice, folder, patch)
    if protocol == "second-opinion":
        stage.command += dice.choice(["", " --effort low", " --effort high"])
        if dice.random() < 0.4:  # A small target is then dealt out in parts, as a large one is.
            patch.setattr(limits, "BRIEF_CHARACTERS", stage.cramped)
    if protocol != "dev-loop" and dice.random() < 0.15:
        stage.command += " --fail-on blocker"
    return stage


class Documents:
    """Files, in a repository or on a machine without git."""

    cramped = 200

    def __init__(self, protocol, dice, folder, patch):
        self.files, self.command = FILES, COMMANDS[protocol]
        self._paths = _DOCUMENTS.get(protocol, [PLAN_PATH])
        self._folder = protocol == "second-opinion" and dice.random() < 0.2
        if self._folder:
            self.command, self._paths = "/second-opinion docs", [PLAN_PATH, "docs/spikes.md"]
        self.must_stay_unread = False
        self.kind = "files in git" if dice.random() < _WITH_GIT else "files"
        if self.kind == "files":
            patch.setattr(git, "run", _missing)
            self.repo = Repo(folder)
            self.repo.write(FILES)
        else:
            self.repo = make_repo(folder, FILES, "--template=")
        self.lines = [line for path in self._paths for line in FILES[path].splitlines() if line]
        """What a review of all of it must have been shown."""
        if protocol == "dev-loop":
            self.lines = [_TASK]

    def edit(self, dice, note):
        """The user adds a note to a file. Returns its path, and whether that changes the target."""
        path = dice.choice(self._paths + ["docs/later.md"] * self._folder)
        if self.lines == [_TASK] and dice.random() < 0.5:
            self.repo.write({path: (self.repo.root / path).read_text().replace(_TASK, f"{_TASK} {note}")})
            return path, True
        _append(self.repo, path, note)
        return path, self.lines != [_TASK]


class Diff:
    """A branch's change, in which files are edited, added, deleted and renamed."""

    cramped = 900

    def __init__(self, protocol, dice, folder):
        self.kind = dice.choice(list(_DIFFS))
        self.command = f"/{protocol} {_DIFFS[self.kind]}" + " --mode change" * (protocol == "council")
        self.repo = make_repo(folder, {**FILES, "gone.py": "GONE = 1\n", "old.py": _code("KEPT", 9)}, "--template=")
        self.repo.git("checkout", "--quiet", "-b", "work")
        added = {PLAN_PATH: "A new line of the plan.\n", "docs/spikes.md": "A new spike.\n", "calc.py": "PI = 3\n"}
        self.files = {path: text + added.get(path, "") for path, text in FILES.items()}
        self.repo.write(self.files)
        self.lines = [f"+{line.strip()}" for line in added.values()]
        self.must_stay_unread = False
        """The change publishes a file that no seat may see, so no review of it is whole."""
        for chance, change in ((0.5, self._add), (0.5, self._delete), (0.3, self._rename), (0.3, self._add_skipped)):
            if dice.random() < chance:
                change()
        if dice.random() < 0.2:
            self._publish_a_secret()
        if self.kind == "staged":
            self.repo.git("add", "--all")
        elif self.kind != "working tree" or dice.random() < 0.5:
            self.repo.commit()
        if self.kind == "another branch":
            self.repo.git("checkout", "--quiet", "main")
            self.files = FILES

    def edit(self, dice, note):
        path = dice.choice([PLAN_PATH, "calc.py", "check.py", "later.py"])
        _append(self.repo, path, note)
        if dice.random() < 0.5:
            return path, self.kind == "working tree"
        self.repo.git("add", path)
        if self.kind in ("working tree", "staged"):
            return path, True
        self.repo.git("commit", "--quiet", "--message", "Later")
        return path, self.kind == "range"

    def _add(self):
        self.repo.write({"src/new.py": _code("NEW", 30)})
        self.lines += [f"+{line}" for line in _code("NEW", 30).splitlines()]

    def _delete(self):
        self.repo.write({"gone.py": None})
        self.lines.append("-GONE = 1")

    def _rename(self):
        self.repo.write({"old.py": None, "src/moved.py": _code("KEPT", 9) + "MOVED = 1\n"})
        self.lines.append("+MOVED = 1")

    def _add_skipped(self):
        self.repo.write({"logo.png": b"\x89PNG\r\n\x1a\n\0\0", "uv.lock": "version = 1\n"})

    def _publish_a_secret(self):
        self.repo.write({".env": f"PASSWORD={SECRET}\n"})
        self.repo.git("add", "--force", ".env")
        self.must_stay_unread = True


def _code(name, lines):
    return "".join(f"{name}_{number} = 'value {number}'\n" for number in range(lines))


def _append(repo, path, note):
    with open(repo.root / path, "a", encoding="utf-8") as file:
        file.write(f"\n{note}\n")


def _missing(*_arguments, **_options):
    raise git.GitMissingError("git is not installed")
