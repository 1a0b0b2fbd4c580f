"""The text of a new spec: blank, a copy of a shipped one, or an override of one."""

import json
import re
from pathlib import Path

from jinja2 import FileSystemLoader

from rebut.compiler.protocol import Protocol
from rebut.render.templating import TEMPLATES
from rebut.shipped import SPECS
from rebut.sources.schema_check import SCHEMAS
from rebut_referee.core.protocol import report_fields

EDITOR_LINE = "# yaml-language-server: $schema=../schemas/protocol.schema.json\n"
_TEMPLATES = TEMPLATES.overlay(loader=FileSystemLoader(Path(__file__).parent / "templates"))


def blank(name: str) -> str:
    return _filled("blank.yaml.j2", name=name)


def override(protocol: Protocol) -> str:
    caps = [
        (step.id, field, shape["max"])
        for step in protocol.steps
        for field, shape in report_fields(step.compiled).items()
        if "max" in shape and not shape.get("min") and isinstance(step.part.get("returns"), dict)
    ]
    seats = protocol.compiled["seats"]
    return _filled("override.yaml.j2", name=protocol.name, seat=next(iter(seats)), cap=next(iter(caps), None))


def copy(protocol: Protocol, name: str) -> str:
    """It starts by a command of its new name, and each of its keys has its description from the schema above it."""
    text = (SPECS / "protocols" / f"{protocol.name}.yaml").read_text(encoding="utf-8")
    text = re.sub(r"(?m)^(?:command|skill):.*\n(?: .*\n)*", "", text)
    text = re.sub(r"(?m)^name: .*\n", f"name: {name}\ncommand: {name}\n", text)
    keys = json.loads((SCHEMAS / "protocol.schema.json").read_bytes())["properties"]
    text = re.sub(r"(?m)^(\w+):(?=\n)", lambda key: f"# {keys[key[1]]['description']}\n{key[0]}", text)
    return _filled("copy.yaml.j2", name=name, source=protocol.name) + text


def _filled(template: str, **values: object) -> str:
    return EDITOR_LINE + _TEMPLATES.get_template(template).render(values)
