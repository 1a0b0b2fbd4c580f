"""Freeze what a user would type, as a protocol that takes every kind of target does."""

from rebut_referee.project.arguments import split_words
from rebut_referee.project.targets import arguments_of, freeze
from rebut_referee.project.where import Where
from tests.support.repos import Repo

RULES = {"target": ["diff", "files", "text"], "options": {"mode": {}}}


def asked(repo, line, folder="", **facts):
    """The target and the question."""
    project = str(repo.root / folder)
    where = Where(project, project, **facts)
    return freeze(RULES, arguments_of(RULES, split_words(line), where), where, lambda *_: "")


def frozen(repo, line="--diff", folder="", **facts):
    return asked(repo, line, folder, **facts)[0]


def reasons(target):
    return {each["path"]: each["why"] for each in target["left_out"]}


def unreviewed(target):
    return sorted(each["path"] for each in target["left_out"] if each["unreviewed"])


def clone(repo, folder, *options):
    repo.git("clone", *options, f"file://{repo.path}", str(folder))
    return Repo(folder)
