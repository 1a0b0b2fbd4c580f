"""Keep this repository's generated files in step with its specs."""

from pathlib import Path

from rebut.compiler.library import load_library
from rebut.layout import Files, Layout
from rebut.render.bundle import render_bundle
from rebut_referee.errors import RefusalError
from rebut_referee.project.files import write_atomically

SPECS = Path("plugin/specs")
_GENERATED_FOLDERS = ("agents", "commands", "skills", "hooks", ".claude-plugin", "docs/protocols")
"""Wholly the build's: a file here that it did not render is stale."""


def repository_around(folder: Path) -> Path:
    for candidate in (folder, *folder.parents):
        if (candidate / SPECS / "bundle.yaml").is_file():
            return candidate
    raise RefusalError("this is not a checkout of rebut", "for a project's own specs, run `rebut install`")


def render_repository(root: Path) -> Files:
    return render_bundle(load_library(None, root / SPECS), Layout.PLUGIN)


def drift(root: Path, files: Files) -> dict[str, bytes | None]:
    """What must be written, and as None what must go."""
    found = (path for folder in _GENERATED_FOLDERS for path in (root / folder).rglob("*") if path.is_file())
    present = sorted(path.relative_to(root).as_posix() for path in found if "__pycache__" not in path.parts)
    changed = {
        name: content
        for name, content in files.items()
        if not (root / name).is_file() or (root / name).read_bytes() != content
    }
    return {**changed, **dict.fromkeys(name for name in present if name not in files)}


def mend(root: Path, changes: dict[str, bytes | None]) -> None:
    for name, content in changes.items():
        path = root / name
        if content is None:
            path.unlink()
            _remove_empty(path.parent)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(str(path), content)


def _remove_empty(folder: Path) -> None:
    while not any(folder.iterdir()):
        folder.rmdir()
        folder = folder.parent
