"""A plan as a patch that `git apply` takes, with the settings last so that they stay on the screen."""

import difflib
import re

from rebut.install.manifest import MANIFEST
from rebut.install.plan import Change, Move, Plan, Write
from rebut.install.settings_file import SETTINGS
from rebut.install.site import Site
from rebut.sources.diagnostics import printable

CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


def diff(plan: Plan) -> str:
    changes = sorted([*plan.changes, *_manifest_change(plan)], key=lambda change: change.path == SETTINGS)
    patch = "".join(_patch(plan.site, change) for change in changes)
    return CONTROL.sub(lambda control: printable(control[0]), patch)


def _manifest_change(plan: Plan) -> list[Change]:
    if plan.before == plan.after:
        return []
    before = (plan.site.root / MANIFEST).read_bytes() if plan.before else None
    return [Write(MANIFEST, before, plan.after.to_bytes() if plan.after else None)]


def _patch(site: Site, change: Change) -> str:
    name = site.label(change.path)
    if isinstance(change, Move):
        to = site.label(change.to)
        return f"diff --git a/{name} b/{to}\nrename from {name}\nrename to {to}\n"
    header, old, new = f"diff --git a/{name} b/{name}\n", f"a/{name}", f"b/{name}"
    if change.before is None:
        header, old = header + "new file mode 100644\n", "/dev/null"
    if change.after is None:
        header, new = header + "deleted file mode 100644\n", "/dev/null"
    lines = difflib.unified_diff(_lines(change.before), _lines(change.after), old, new)
    return header + "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _lines(content: bytes | None) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", (content or b"").decode("utf-8", "replace"))
