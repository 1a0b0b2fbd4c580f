"""Decides what to do, and writes nothing. An uninstall is an install of no files."""

import copy
import itertools
import os
import re
from dataclasses import replace

from rebut.install.manifest import BACKUP, OUR_FILE, ROOT, Manifest, digest, load_manifest
from rebut.install.plan import Change, Kept, Move, Plan, Write
from rebut.install.settings import TEAMS_FLAG, Hooks, set_hooks, take_teams_out, turn_teams_on
from rebut.install.settings_file import SETTINGS, SettingsFile
from rebut.install.site import Site, folders_above
from rebut.install.survey import Found, State, survey
from rebut.layout import Files
from rebut_referee.errors import RefusalError


def plan_install(site: Site, files: Files, hooks: Hooks, *, teams: bool = False, force: bool = False) -> Plan:
    _check_names(files)
    planner = Planner(site, files, force)
    settings = planner.settings
    set_hooks(settings, hooks)
    had_flag = settings.json.has(TEAMS_FLAG)
    if teams or settings.record.teams:
        for key, reason in turn_teams_on(settings).items():
            planner.keep(Kept(SETTINGS, reason, incomplete=teams and key == TEAMS_FLAG))
    return replace(planner.plan(), teams_turned_on=not had_flag and settings.json.has(TEAMS_FLAG))


def plan_uninstall(site: Site, *, force: bool = False) -> Plan:
    planner = Planner(site, {}, force)
    set_hooks(planner.settings, {})
    take_teams_out(planner.settings)
    plan = planner.plan()
    if plan.after and plan.after.paths:
        # The manifest stays for what was kept, so that `--force` can finish the job.
        return replace(plan, after=replace(plan.after, settings=Manifest().settings))
    return replace(plan, after=None)


class Planner:
    def __init__(self, site: Site, files: Files, force: bool) -> None:
        if os.path.lexists(site.root) and not site.root.is_dir():
            raise RefusalError(f"{site.folder} is not a folder", "move it away")
        self._site, self._files, self._force = site, files, force
        self._before = load_manifest(site)
        self._old = self._before or Manifest()
        self._new = Manifest(settings=copy.deepcopy(self._old.settings))
        self._outgoing: dict[str, str] = {}
        self._restored: dict[str, str] = {}
        self._kept: list[Kept] = []
        self.settings = SettingsFile(site.root / SETTINGS, site.label(SETTINGS), self._new.settings)

    def keep(self, kept: Kept) -> None:
        if kept not in self._kept:
            self._kept.append(kept)

    def plan(self) -> Plan:
        """Files come before the hooks that call them, and go after."""
        arrivals = [change for path in sorted(self._files) for change in self._arrive(path)]
        departures = [change for path in sorted(self._old.paths - set(self._files)) for change in self._depart(path)]
        edit = Write(SETTINGS, self.settings.original, self.settings.content())
        changes = [*arrivals, *([edit] if edit.before != edit.after else []), *departures]
        needed = {ROOT}.union(*map(folders_above, self._new.files))
        created = {*self._old.folders, *(folder for folder in needed if not (self._site.root / folder).exists())}
        after = replace(self._new, folders=sorted(created & needed))
        backups = after.backups | self._restored
        during = replace(after, outgoing=self._outgoing, backups=backups, folders=sorted(created))
        return Plan(self._site, self._before, during, after, changes, self._kept)

    def _arrive(self, path: str) -> list[Change]:
        content = self._files[path]
        if not (found := self._survey(path)):
            return []
        if backup := self._backup_of(path):
            self._new.backups[path] = backup
        in_the_way = found.state in (State.EDITED, State.FOREIGN)
        if in_the_way and not self._force:
            self._leave(path, found)
            return []
        self._new.files[path] = digest(content)
        if in_the_way:
            return [self._move_aside(path, found), Write(path, None, content)]
        return [] if found.state is State.CURRENT else [self._overwrite(path, found, content)]

    def _depart(self, path: str) -> list[Change]:
        found, backup = self._survey(path), self._backup_of(path)
        if not found:
            return []
        if found.state is State.FOREIGN:
            if backup:
                self.keep(Kept(backup, "cannot go back, since its place is taken", incomplete=False))
            return []
        if found.state is State.EDITED and not self._force:
            self._leave(path, found)
            return []
        changes: list[Change] = []
        if found.state is not State.ABSENT:
            edited = found.state is State.EDITED
            changes.append(self._move_aside(path, found) if edited else self._overwrite(path, found, None))
        if backup:
            self._restored[path] = backup
            changes.append(Move(backup, path))
        return changes

    def _survey(self, path: str) -> Found | None:
        if not (obstacle := self._site.obstacle(path)):
            return survey(self._site, self._old, path, self._files.get(path))
        self.keep(Kept(*obstacle, incomplete=path in self._files or not self._files))
        self._remember(path)
        return None

    def _leave(self, path: str, found: Found) -> None:
        wanted = path in self._files
        if found.state is State.EDITED:
            self._remember(path)
            reason = "was edited by hand" + ("" if wanted or not self._files else ", and is no longer needed")
        else:
            runs = path.startswith(("agents/", "commands/")) or path.endswith(("/SKILL.md", ".sh"))
            reason = "is not rebut's" + (", and Claude Code will run it in place of ours" if runs else "")
        self.keep(Kept(path, reason, incomplete=wanted or not self._files, forceable=True))

    def _remember(self, path: str) -> None:
        if hashes := self._old.hashes(path):
            self._new.files[path] = hashes[0]
        if backup := self._backup_of(path):
            self._new.backups[path] = backup

    def _overwrite(self, path: str, found: Found, content: bytes | None) -> Write:
        if found.content is not None:
            self._outgoing[path] = digest(found.content)
        return Write(path, found.content, content)

    def _move_aside(self, path: str, found: Found) -> Move:
        """Only a foreign file is put back later: an edited copy of ours is of no use without the rest."""
        names = (path + BACKUP + (f"-{number}" if number > 1 else "") for number in itertools.count(1))
        backup = next(name for name in names if not os.path.lexists(self._site.root / name))
        if found.state is State.EDITED:
            self._outgoing[path] = self._old.hashes(path)[0]
        else:
            self._new.backups.setdefault(path, backup)
        return Move(path, backup)

    def _backup_of(self, path: str) -> str | None:
        backup = self._old.backups.get(path)
        return backup if backup and os.path.lexists(self._site.root / backup) else None


def _check_names(files: Files) -> None:
    """A path that the manifest would refuse on reading must not get into it."""
    for path in files:
        if not re.fullmatch(OUR_FILE, path):
            raise RefusalError(f"cannot install a file named {path!r}", "use letters, digits, dots and dashes")
