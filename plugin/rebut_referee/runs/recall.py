"""What the user dismissed, here or for the team, at the place that each has in the present text."""

from __future__ import annotations

import os

from rebut_referee.core.events import Memory
from rebut_referee.core.memory import relocated
from rebut_referee.core.pages import Page
from rebut_referee.core.records import Dismissal
from rebut_referee.core.target import UNNAMED, Target
from rebut_referee.errors import RefusalError
from rebut_referee.project import files, git, rulebook
from rebut_referee.store.dismissals import SHARED, dismissals_in, read_dismissals


def recall(project: str, target: Target) -> Memory:
    """A diff gets the shared dismissals of its base, so that a change cannot dismiss what is found in it."""
    shared = dismissals_in(rulebook.rule_text(project, target["rules_from"], SHARED) or "", shared=True)
    own = [dismissal for home in homes_of(project) for dismissal in read_dismissals(home)]
    placed = (_in_the_present_text(project, target, dismissal) for dismissal in (*own, *shared))
    return {"previous": None, "dismissals": list(filter(None, placed))}


def homes_of(project: str) -> list[str]:
    """The projects under which its dismissals are filed: its like in the main worktree first, then itself."""
    root = git.root_of(project)
    if root is None or not os.path.isfile(os.path.join(root, ".git")):
        return [project]
    common = os.path.realpath(os.path.join(root, git.line(root, "rev-parse", "--git-common-dir")))
    main = common.removesuffix("/.git")
    return list(dict.fromkeys([os.path.normpath(os.path.join(main, os.path.relpath(project, root))), project]))


def text_beside(project: str, target: Target, path: str) -> str | None:
    """A file outside the target, at the head under review: "" if there is none, and None if it may not be read."""
    source = target["source"]
    try:
        if source and source["of"] in ("revisions", "pull") and target["head"] and files.inside(project, path) == path:
            stored = rulebook.stored_texts(project, target["head"], [path])
            if path in stored or not git.is_ignored(project, path):
                return stored.get(path, "")
        return files.read_cited(project, path)[1]
    except RefusalError:
        return "" if files.inside(project, path) and not os.path.lexists(os.path.join(project, path)) else None


def _in_the_present_text(project: str, target: Target, dismissal: Dismissal) -> Dismissal | None:
    frozen = {file["path"]: file for file in target["files"]}
    path = dismissal["path"] or ""
    if path in frozen:
        text = frozen[path].get("old") if dismissal["side"] == "old" else frozen[path]["text"]
    elif path == UNNAMED:
        text = target["text"]
    else:
        try:
            text = files.read_cited(project, path)[1]
        except RefusalError:
            return dismissal  # It quotes no file, so there is no text to watch.
    return relocated(dismissal, Page(text or "")) or relocated(dismissal, Page(text or "", as_read=True))
