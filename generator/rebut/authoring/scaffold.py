"""Put a new spec, and the schemas for its editor, into a project's `.rebut/`."""

import re
from pathlib import Path

from rebut.authoring import starters
from rebut.compiler.library import OWN_FOLDER, Library
from rebut.compiler.roles import NAME
from rebut.compiler.rules import OUR_COMMANDS
from rebut.sources.diagnostics import printable, quoted
from rebut.sources.schema_check import SCHEMAS
from rebut.validation.names import TAKEN_NAMES
from rebut_referee.errors import RefusalError
from rebut_referee.project import disk

EDITOR_SCHEMAS = ("protocol.schema.json", "role.schema.json", "config.schema.json")


def starter(name: str, source: str | None, shipped: Library) -> str:
    _check_name(name)
    base = shipped.protocol_named(source) if source else None
    if name in shipped.protocols and base in (None, shipped.protocols[name]):
        return starters.override(shipped.protocols[name])
    for protocol in shipped.protocols.values():
        if name in (protocol.name, *protocol.compiled["commands"]):
            hint = f"choose another, or override it with `rebut new {protocol.name}`"
            raise RefusalError(f'the name "{name}" belongs to the shipped protocol "{protocol.name}"', hint)
    return starters.copy(base, name) if base else starters.blank(name)


def write_spec(project: Path, name: str, text: str) -> Path:
    if project == Path.home().resolve():
        raise RefusalError("your home folder is no project, so no install would read this spec", "run it in a project")
    protocols, schemas = (_folder(project, kind) for kind in ("protocols", "schemas"))
    path = protocols / f"{name}.yaml"
    for taken in (path, path.with_suffix(".yml")):
        if taken.is_symlink() or taken.exists():
            raise RefusalError(f"{taken.relative_to(project).as_posix()} exists", "edit it, or choose another name")
    for schema in EDITOR_SCHEMAS:
        copy, content = schemas / schema, (SCHEMAS / schema).read_bytes()
        if copy.is_symlink():  # It may come from a clone, so it is replaced and never written through.
            disk.remove(str(copy))
        if not copy.is_file() or copy.read_bytes() != content:
            disk.write(str(copy), content, durable=False)
    disk.write(str(path), text.encode())
    return path


def _check_name(name: str) -> None:
    if not re.fullmatch(NAME, name) or len(name) > 40:
        hint = "use up to 40 lower-case letters, digits and hyphens, starting with a letter"
        raise RefusalError(f"{printable(quoted(name))} cannot be a protocol's name", hint)
    if name in TAKEN_NAMES or name in OUR_COMMANDS:
        raise RefusalError(f'"/{name}" is a command already', "choose another name")
    if name in ("true", "false", "null"):
        raise RefusalError(f'YAML would not read "{name}" as a name', "choose another")


def _folder(project: Path, kind: str) -> Path:
    folder = project / OWN_FOLDER / kind
    if not folder.resolve().is_relative_to(project.resolve()):
        raise RefusalError(f"{OWN_FOLDER}/{kind} leads outside the project", "replace the link with a folder")
    return folder
