"""Files that no seat may see: secrets, and what the user's `Read` rules deny."""

from __future__ import annotations

import contextlib
import fnmatch
import json
import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from rebut_referee.core.operations import field, items
from rebut_referee.core.target import Target
from rebut_referee.errors import RefusalError
from rebut_referee.project import git, rulebook
from rebut_referee.project.skills import claude_home
from rebut_referee.project.versions import Version
from rebut_referee.project.worktrees import main_checkout

SECRET = "withheld as a secret"
DENIED = "withheld by a deny rule"
OPENING_BYTES = 8_000

_SECRET_NAMES = (
    ".env .env.* *.env id_rsa id_dsa id_ecdsa id_ecdsa_sk id_ed25519 id_ed25519_sk *.key *.p12 *.pfx *.jks *.keystore "
    "*.ppk *.kdbx .netrc _netrc .pgpass .git-credentials .htpasswd .pypirc *.tfstate *.tfstate.backup"
)
_SECRET_NAME = "|".join(map(fnmatch.translate, _SECRET_NAMES.split()))
_TEMPLATE = r"(?:^|[._-])(?:example|sample|template|tmpl|dist|defaults|schema)(?:[._-]|$)|\.d\.ts$"
_PRIVATE_KEY = rb"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY|PuTTY-User-Key-File-|AGE-SECRET-KEY-1"
_SETTINGS = ".claude/settings.json"
_MANAGED = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
_WALKED_OF_AN_IGNORED_FOLDER = 500
_WALKED_OUTSIDE_GIT = 20_000


def has_secret_name(path: str) -> bool:
    name = os.path.basename(path).lower()
    return bool(re.match(_SECRET_NAME, name)) and not ("env" in name and re.search(_TEMPLATE, name))


def opens_as_secret(path: str, data: bytes) -> bool:
    """By its first line, or further down where the format puts a certificate or an account's name first."""
    opening = data[:OPENING_BYTES]
    if path.lower().endswith((".pem", ".json")) and re.search(_PRIVATE_KEY, opening):
        return True
    return bool(re.match(_PRIVATE_KEY, opening.removeprefix(b"\xef\xbb\xbf").lstrip()))


def is_secret(version: Version) -> bool:
    return has_secret_name(version.path) or opens_as_secret(version.path, version.opening)


def withheld_among(project: str, paths: Iterable[str], denied: list[str]) -> dict[str, str]:
    """Why, for each path that is withheld as it stands on disk. A link is judged by both of its ends."""
    ends = {path: _ends(os.path.join(project, path)) for path in paths}
    forbidden = denied_among([end for both in ends.values() for end in both], denied)
    reasons = {}
    for path, both in ends.items():
        if any(map(_is_secret_on_disk, both)):
            reasons[path] = SECRET
        elif both & forbidden:
            reasons[path] = DENIED
    return reasons


def why_withheld(project: str, target: Target, path: str) -> str:
    """Why a seat may not read this file, or "". One that was typed as the only target is open."""
    if target["path"] and os.path.realpath(os.path.join(project, path)) == os.path.join(project, target["path"]):
        return ""
    return withheld_among(project, [path], target["denied"]).get(path, "")


def denied_among(absolute_paths: list[str], denied: list[str]) -> set[str]:
    try:
        matched = git.matching([path.lstrip("/") for path in absolute_paths], denied, any_case=True)
    except git.GitMissingError:  # A document needs no git to be reviewed. This way is too slow for a whole repository.
        return {path for path in absolute_paths if any("*" in below(path, pattern) for pattern in denied)}
    return {f"/{path}" for path in matched}


def below(folder: str, pattern: str) -> list[str]:
    """What is left of a pattern from the disk's root once it has passed this folder. `*` is all that it holds."""
    parts = [*pattern.strip("/").split("/"), "**"]
    positions = {0}
    for name in folder.lower().strip("/").split("/"):
        positions |= {at + 1 for at in positions if parts[at] == "**" and at + 1 < len(parts)}
        passing = {at for at in positions if parts[at] == "**"}
        positions = passing | {at + 1 for at in positions - passing if fnmatch.fnmatchcase(name, parts[at].lower())}
    return ["/".join(parts[at:-1]) or "*" for at in sorted(positions)]


def read_rules(project: str, target: Target) -> list[str]:
    """The deny rules that keep a Claude Code seat from all that is withheld."""
    return [f"Read(/{pattern})" for pattern in withheld_patterns(project, target)]


def withheld_patterns(project: str, target: Target) -> list[str]:
    """All that is withheld, as gitignore patterns from the disk's root."""
    patterns = list(target["denied"])
    for path in target["secrets"]:
        pattern = literal(os.path.normpath(os.path.join(project, path)))
        patterns += [f"{pattern}/**/{name}" for name in _SECRET_NAMES.split()] if path.endswith("/") else [pattern]
    return patterns


def secrets_in(project: str) -> list[str]:
    """The checkout's secrets, for keeping a search away from them. A folder too large to go through ends in "/"."""
    root = git.root_of(project)
    places, most = (_in_repository(root), _WALKED_OF_AN_IGNORED_FOLDER) if root else ([project], _WALKED_OUTSIDE_GIT)
    secrets = []
    for place in places:
        paths = list(islice(walk(place), most)) if os.path.isdir(place) else [place]
        secrets += [os.path.relpath(path, project) for path in paths if _is_secret_on_disk(path)]
        if len(paths) == most:
            secrets.append(os.path.relpath(place, project) + "/")
    return sorted(secrets)


def denial_patterns(project: str, base: str | None, kind: str = "deny", tools: str = "Read") -> list[str]:
    """The `Read` rules of the user, the checkout and the base, as gitignore patterns from the disk's root."""
    root = git.root_of(project)
    main = main_checkout(root) if root else None
    home = claude_home()
    patterns = _patterns(_settings(os.path.join(home, "settings.json")), kind, tools, home, project)
    for managed in _MANAGED:
        patterns += _patterns(_settings(os.path.join(managed, "managed-settings.json")), kind, tools, project, project)
    for folder in dict.fromkeys([project, root or project]):
        twin = os.path.normpath(os.path.join(main, os.path.relpath(folder, root))) if main else folder
        for checkout in dict.fromkeys([folder, twin]):
            for name in (_SETTINGS, ".claude/settings.local.json"):
                patterns += _patterns(_settings(os.path.join(checkout, name)), kind, tools, folder, folder)
        # Claude Code never obeyed a base's file that does not parse, and the user cannot mend it.
        with contextlib.suppress(ValueError, RecursionError):
            stored = rulebook.stored_texts(folder, base, [_SETTINGS]) if base else {}
            patterns += _patterns(json.loads(stored.get(_SETTINGS, "{}").lstrip("\ufeff")), kind, tools, folder, folder)
    if root and main:
        theirs = literal(main) + "/"
        patterns += [f"{literal(root)}/{each.removeprefix(theirs)}" for each in patterns if each.startswith(theirs)]
    return list(dict.fromkeys(patterns))


def edit_denials(project: str) -> list[str]:
    """What the user's rules keep from edits. The referee cannot ask, so a rule that asks denies."""
    return [pattern for kind in ("deny", "ask") for pattern in denial_patterns(project, None, kind, "Edit|Write")]


def literal(path: str) -> str:
    """A pattern for this path. Programs differ on escapes, so a special character is matched by `?`."""
    return re.sub(r"[\[\]\\*(){}\x00-\x1f]", "?", path)


def walk(folder: str) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name != ".git")
        yield from (os.path.join(parent, name) for name in sorted(names))


def _in_repository(root: str) -> list[str]:
    listed = git.records(root, "ls-files", "--cached", "--others", "--exclude-standard")
    listed += git.records(root, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory")
    return [os.path.join(root, each) for each in dict.fromkeys(listed)]


def _ends(absolute: str) -> set[str]:
    return {os.path.normpath(absolute), os.path.realpath(absolute)}


def _is_secret_on_disk(absolute: str) -> bool:
    if has_secret_name(absolute):
        return not os.path.isdir(absolute)
    if os.path.isfile(absolute) and not os.path.islink(absolute):
        with contextlib.suppress(OSError), open(absolute, "rb") as file:
            return opens_as_secret(absolute, file.read(OPENING_BYTES))
    return False


def _settings(path: str) -> object:
    if not os.path.isfile(path):
        return {}
    try:
        with open(path, encoding="utf-8-sig") as file:
            return json.loads(file.read().strip() or "{}")
    except (OSError, ValueError, RecursionError) as error:
        raise RefusalError(f"the deny rules in {path} cannot be read: {error}", "mend the file") from None


def _patterns(settings: object, kind: str, tools: str, source: str, cwd: str) -> list[str]:
    """In a rule, `//x` starts at the disk's root, `~/x` at home, `/x` at the settings' source, and `x` at `cwd`."""
    patterns = []
    for rule in items(field(field(settings, "permissions"), kind)):
        found = re.fullmatch(rf"(?:{tools})(?:\((.+)\))?", str(rule).strip())
        path = (found[1] or "**") if found else "!"
        if path.startswith(("//", "~/")):
            absolute = path[1:] if path.startswith("//") else os.path.expanduser(path)
            fixed = os.path.dirname(re.split(r"[*?\[\\]", absolute)[0]).rstrip("/")
            patterns += [absolute, literal(os.path.realpath(fixed or "/").rstrip("/")) + absolute[len(fixed) :]]
        elif path.startswith("/"):
            patterns.append(literal(source) + path)
        elif path.startswith("../"):
            patterns.append(os.path.normpath(f"{literal(cwd)}/{path}"))
        elif not path.startswith("!"):
            path = path.removeprefix("./")
            at_any_depth = "/" not in path.removesuffix("/**").rstrip("/")
            patterns.append(f"{literal(cwd)}/{'**/' * at_any_depth}{path}")
    return patterns
