"""Open what the first release (commit 6f2047b) stored, and play the replies that were recorded with it.

Everything in v1/ was written by that commit's code, with the project's path replaced by /project. Never record it
again: a later release gets a folder of its own.

    project.json     the project that every run was about
    specs/           a folder for each set of a user's specs
    scenarios.jsonl  what was typed at those specs, the replies, and what the release made of them
    stored/          an archive for each state that a user was left in: files of the project, and of the state folder
    stored.json      what the release made of each
"""

import hashlib
import json
import os
import shutil
import tarfile
from pathlib import Path

from tests.support.conversation import Conversation
from tests.support.repos import make_repo
from tests.support.scripts import Turn

V1 = Path(__file__).parent / "v1"


class Replies:
    """Replies by "step/seat" or "step", used in order; the last repeats.

    A reply's "$writes" are files that the seat writes first. A field {"$each": KEY, "rows": {...}} has a row for each
    KEY that the brief asks about, and "*" stands for any.
    """

    def __init__(self, repo, replies):
        self.repo = repo
        self.left = {name: list(answers) for name, answers in replies.items()}

    def reply(self, step, seat, text):
        answers = self.left.get(f"{step}/{seat}") or self.left[step]
        report = dict(answers.pop(0) if len(answers) > 1 else answers[0])
        self.repo.write(report.pop("$writes", {}))
        for field, value in report.items():
            if isinstance(value, dict) and "$each" in value:
                key, rows = value["$each"], value["rows"]
                wanted = Turn(step, seat, text).wanted(key)
                report[field] = [{key: name, **(rows.get(name) or rows["*"])} for name in wanted]
        return report


def make_project(folder, specs=None):
    repo = make_repo(folder, json.loads((V1 / "project.json").read_bytes()))
    if specs:
        shutil.copytree(V1 / "specs" / specs, repo.root / ".rebut")
    return repo


def conversation(repo, install, replies):
    """`install` is the .claude folder of another project with the same specs, which saves installing each time."""
    for folder in ("commands", "skills"):
        shutil.copytree(install / folder, repo.root / ".claude" / folder)
    return Conversation(repo.root, Replies(repo, replies), hooks=install / "hooks/rebut", layout="project")


def play(talk, scenario):
    reply = talk.type(scenario["typed"])
    assert reply.decision != "block", reply.reason
    if "agree" in scenario["replies"]:
        talk.play(until="ANSWER agree")
        talk.unread = ""
        talk.type("Yes, go ahead.")
    return talk.play()


def meaning(result):
    """The part of a result that no later release may change."""
    return {
        "status": result["status"],
        "outcome": result["outcome"],
        "asked": sorted(f"{call['step']}/{call['seat']}" for call in result["calls"]),
        "findings": {each["id"]: [each["severity"], each["disposition"], each["open"]] for each in result["findings"]},
        "edits": {each["path"]: each["state"] for each in result["edits"]},
    }


def restore(name, repo):
    """Puts an archive's files where the release would have left them, had the project been here."""
    state = Path(os.environ["HOME"], ".local/state/rebut")
    filed_as = hashlib.blake2s(ascii((os.fsencode(repo.path),)).encode(), digest_size=8).hexdigest()
    roots = {"project": repo.root, "runs": state / "projects" / filed_as}
    with tarfile.open(V1 / "stored" / f"{name}.tar.xz") as archive:
        for member in archive:
            root, _, path = member.name.partition("/")
            content = archive.extractfile(member).read()
            if root == "runs":
                content = content.replace(b'"/project', json.dumps(repo.path)[:-1].encode())
            file = roots[root] / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
            file.chmod(member.mode)
