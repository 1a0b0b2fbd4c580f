"""Checking a whole bundle, rendered in memory or read from a folder."""

from collections.abc import Iterator
from pathlib import Path

from rebut.layout import Files, Layout
from rebut.sources.diagnostics import Diagnostic, Place, SourceError
from rebut.sources.documents import Document, parse_json
from rebut.sources.schema_check import check
from rebut.sources.text import decode, read_bytes
from rebut.validation.hooks import missing_scripts, unknown_matchers
from rebut.validation.manifests import disagreements
from rebut.validation.prompts import check_prompt, duplicate_names, kind_of, parse_prompt
from rebut.validation.settings import check_settings
from rebut_referee.errors import RefusalError

PLUGIN = ".claude-plugin/plugin.json"
MARKETPLACE = ".claude-plugin/marketplace.json"
HOOKS = "hooks/hooks.json"
SETTINGS = ("settings.json", "settings.local.json", "settings.json.example")
PLUGIN_SCHEMAS = {PLUGIN: "plugin", MARKETPLACE: "marketplace", HOOKS: "hooks"}
FOLDERS = ("agents", "commands", "skills", "hooks", ".claude-plugin")
MOST_BYTES = 100_000_000


def check_bundle(files: Files, layout: Layout) -> list[Diagnostic]:
    return sorted({*_check_prompts(files), *_check_json(files, layout), *_absent_files(files, layout)})


def read_bundle(folder: Path) -> Files:
    """The files that Claude Code loads. One over the limit of size is cut there, and refused if it is checked."""
    files: Files = {}
    size = 0
    for pattern in (*SETTINGS, *(f"{name}/**/*" for name in FOLDERS), "skills/*/SKILL.md"):  # ** skips linked folders
        for path in sorted(folder.glob(pattern)):
            name = path.relative_to(folder)
            if path.is_file() and "__pycache__" not in name.parts:
                content = files[name.as_posix()] = read_bytes(path)
                if (size := size + len(content)) > MOST_BYTES:
                    raise RefusalError(f"the bundle is over the limit of {MOST_BYTES:,} bytes")
    return files


def _check_prompts(files: Files) -> Iterator[Diagnostic]:
    prompts = []
    for path, content in files.items():
        if kind := kind_of(path):
            try:
                prompts.append(parse_prompt(kind, decode(content, path), path))
            except SourceError as error:
                yield from error.diagnostics
    for prompt in prompts:
        yield from check_prompt(prompt)
    yield from duplicate_names(prompts)


def _check_json(files: Files, layout: Layout) -> Iterator[Diagnostic]:
    schemas = PLUGIN_SCHEMAS if layout is Layout.PLUGIN else {}
    sound: dict[str, Document] = {}
    for path in files.keys() & {*SETTINGS, *schemas}:
        try:
            document = parse_json(decode(files[path], path), path)
            faults = check(document, schemas[path]) if path in schemas else check_settings(document)
        except SourceError as error:
            faults = error.diagnostics
        yield from faults
        if not faults:
            sound[path] = document
    for path in sound.keys() & {*SETTINGS, HOOKS}:
        yield from missing_scripts(sound[path], files, layout)
    if HOOKS in sound:
        yield from unknown_matchers(sound[HOOKS])
    if MARKETPLACE in sound and PLUGIN in sound:
        yield from disagreements(sound[MARKETPLACE], sound[PLUGIN])


def _absent_files(files: Files, layout: Layout) -> Iterator[Diagnostic]:
    skills = {path.split("/")[1] for path in files if path.startswith("skills/") and path.count("/") > 1}
    needed = {f"skills/{name}/SKILL.md" for name in skills} | ({PLUGIN} if layout is Layout.PLUGIN else set())
    return (Diagnostic(Place(path), "the file is missing") for path in needed - files.keys())
