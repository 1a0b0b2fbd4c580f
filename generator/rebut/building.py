"""Keep this repository's generated files in step with its specs."""

import os
import re
from pathlib import Path

from rebut.compiler.library import Library, load_library
from rebut.layout import Files, Layout
from rebut.render.bundle import render_bundle
from rebut.render.prose.page import PAGES, overview, page_files
from rebut_referee.errors import RefusalError

SPECS = Path("plugin/specs")
_GENERATED_FOLDERS = ("agents", "commands", "skills", "hooks", ".claude-plugin", PAGES)
"""Wholly the build's: a file here that it did not render is stale."""
_README_TABLE = re.compile(rb"<!-- protocols -->(.*?)<!-- /protocols -->", re.DOTALL)


def repository_around(folder: Path) -> Path:
    for candidate in (folder, *folder.parents):
        if (candidate / SPECS / "bundle.yaml").is_file():
            return candidate
    raise RefusalError("this is not a checkout of rebut", "for a project's own specs, run `rebut install`")


def render_repository(root: Path) -> Files:
    library = load_library(None, root / SPECS)
    return {**render_bundle(library, Layout.PLUGIN), **page_files(library), **_readme(root, library)}


def _readme(root: Path, library: Library) -> Files:
    """Only the table between its two markers is the build's."""
    text = (root / "README.md").read_bytes() if (root / "README.md").is_file() else b""
    if not (found := _README_TABLE.search(text)):
        return {}
    table = f"\n\n{overview(library)}\n\n".encode().replace(b"\n", b"\r\n" if b"\r\n" in text else b"\n")
    return {"README.md": text[: found.start(1)] + table + text[found.end(1) :]}


def drift(root: Path, files: Files) -> dict[str, bytes | None]:
    """What must be written, and as None what must go."""
    found = (path for folder in _GENERATED_FOLDERS for path in (root / folder).rglob("[!.]*") if path.is_file())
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
            _swap_in(path, content)


def _swap_in(path: Path, content: bytes) -> None:
    """A hook may be reading the old file. There is no waiting for the disk, since a build can be run again."""
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    draft.write_bytes(content)
    draft.replace(path)


def _remove_empty(folder: Path) -> None:
    while not any(folder.iterdir()):
        folder.rmdir()
        folder = folder.parent
