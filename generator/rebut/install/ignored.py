"""Files of an install that git would leave out of a commit, so that a clone gets only part of it."""

import os
from collections.abc import Iterable

from rebut.install.manifest import MANIFEST
from rebut.install.site import Site
from rebut_referee.errors import RefusalError
from rebut_referee.project import git


def ignored_part(site: Site, paths: Iterable[str]) -> str:
    """A sentence that names them, or "". An install that git ignores whole is private, and no fault."""
    if site.project is None:
        return ""
    labels = [site.label(path) for path in (MANIFEST, *paths)]
    try:
        ignored = git.records(str(site.project), "check-ignore", "--stdin", stdin=os.fsencode("\0".join(labels)))
    except RefusalError:  # With no repository there is no clone.
        return ""
    if not ignored or len(ignored) == len(labels):
        return ""
    more = f" and {len(ignored) - 1} more of its files" if ignored[1:] else ""
    return f"git ignores {ignored[0]}{more}, so a clone would get only part of the install"
