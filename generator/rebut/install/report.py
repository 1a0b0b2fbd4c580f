"""What a run says: what changed, what was kept, and what to type next."""

import os
from collections import Counter

from rebut.install.ignored import ignored_part
from rebut.install.manifest import MANIFEST
from rebut.install.plan import Change, Move, Plan, Write
from rebut.install.settings_file import SETTINGS
from rebut.install.site import user_site
from rebut.sources.diagnostics import printable


def installed(plan: Plan) -> str:
    where = plan.site.folder
    if not plan.stale:
        headline = f"Nothing changed in {where}." if plan.incomplete else f"rebut is up to date in {where}."
    else:
        headline = f"{'Updated' if plan.before else 'Installed'} rebut in {where}{_tally(plan)}."
    lines = [headline, *_moves(plan), *_kept(plan), *_ignored(plan)]
    if plan.teams_turned_on:
        lines.append("Agent teams are on. Restart Claude Code for that to take effect.")
    if plan.incomplete:
        lines.append(f"The install is incomplete. {_remedy(plan)}")
    elif plan.stale:
        lines.append(_next_step(plan))
    return _text(lines)


def uninstalled(plan: Plan) -> str:
    where = plan.site.folder
    if not (plan.before or plan.changes):
        return _text([f"rebut is not installed in {where}.", *_installed_for_user()])
    lines = [f"Removed rebut from {where}{_tally(plan)}.", *_moves(plan), *_kept(plan)]
    if not plan.before:
        lines.append(f"With no {MANIFEST}, its files are unknown. Install with --force, then uninstall again.")
    if plan.incomplete:
        lines.append(f"Some of it is left. {_remedy(plan)}")
    return _text(lines)


def checked(plan: Plan) -> str:
    where, label = plan.site.folder, plan.site.label
    if not (plan.stale or plan.incomplete):
        return _text([f"rebut is up to date in {where}.", *_kept(plan), *_ignored(plan)])
    command = "rebut install" if plan.site.project else "rebut install --user"
    if not plan.before:
        return _text([f"rebut is not installed in {where}. Run `{command}`."])
    states = {"added": "is missing", "updated": "is out of date", "removed": "is no longer needed"}
    stale = [f"  {label(change.path)} {states[_verb(change)]}" for change in _writes(plan.changes)]
    if plan.stale and not stale:
        stale = [f"  {label(MANIFEST)} is out of date"]
    return _text([f"rebut is stale in {where}:", *stale, *_kept(plan), f"Run `{command}`."])


def previewed(plan: Plan) -> str:
    return _text([f"Dry run, nothing written. In {plan.site.folder}{_tally(plan) or ': no change'}.", *_kept(plan)])


def _installed_for_user() -> list[str]:
    folder = user_site().folder
    return [f"It is in {folder}: add --user to remove that."] if os.path.isfile(folder / MANIFEST) else []


def _tally(plan: Plan) -> str:
    verbs = Counter(_verb(change) for change in _writes(plan.changes) if change.path != SETTINGS)
    parts = [f"{count} file{'s' * (count > 1)} {verb}" for verb, count in sorted(verbs.items())]
    parts += [f"{SETTINGS} {_verb(change)}" for change in _writes(plan.changes) if change.path == SETTINGS]
    return f": {', '.join(parts)}" if parts else ""


def _writes(changes: list[Change]) -> list[Write]:
    return [change for change in changes if isinstance(change, Write)]


def _verb(change: Write) -> str:
    return "added" if change.before is None else "removed" if change.after is None else "updated"


def _moves(plan: Plan) -> list[str]:
    label = plan.site.label
    return [f"  moved {label(move.path)} to {label(move.to)}" for move in plan.changes if isinstance(move, Move)]


def _kept(plan: Plan) -> list[str]:
    return [f"  kept: {plan.site.label(kept.path)} {kept.reason}" for kept in plan.kept]


def _ignored(plan: Plan) -> list[str]:
    fault = ignored_part(plan.site, plan.during.files)
    return [f"  {fault}. Commit it with `git add --force`."] if fault else []


def _remedy(plan: Plan) -> str:
    if all(kept.forceable for kept in plan.kept if kept.incomplete):
        return "Run again with --force to move the kept files to backups."
    return "Mend what was kept, and run again."


def _next_step(plan: Plan) -> str:
    where = " in this project" if plan.site.project else ""
    return f"Next: start Claude Code{where} and type /second-opinion, or /rebut to list the protocols."


def _text(lines: list[str]) -> str:
    return "\n".join(map(printable, lines))
