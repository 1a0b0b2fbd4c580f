import json
import re

import pytest

from rebut.compiler.kinds import SIGNATURES, TARGET, YIELDS
from rebut.compiler.library import load_library
from rebut.compiler.reader import RESERVED
from rebut.sources.schema_check import SCHEMAS
from rebut_referee.core.rulings import SETTLED
from rebut_referee.project.config import DEFAULTS, all_lenses, load_config
from tests.support.own_specs import asks, blocks, faults_in, spec, write
from tests.support.shared import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def words_in_code(name):
    spans = re.findall(r"`([^`\n]+)`", page(name))
    return {word for span in spans for word in re.findall(r"[\w$-]+", span)}


def keys_and_choices(node):
    if isinstance(node, dict):
        yield from (*node.get("properties", {}), *map(str, node.get("enum", [])))
    for inner in node.values() if isinstance(node, dict) else node if isinstance(node, list) else []:
        yield from keys_and_choices(inner)


@pytest.mark.parametrize(
    ("schema", "name"), [("protocol", "specs.md"), ("role", "specs.md"), ("config", "configuration.md")]
)
def test_every_key_and_choice_of_a_schema_is_documented(schema, name):
    wanted = set(keys_and_choices(json.loads((SCHEMAS / f"{schema}.schema.json").read_bytes())))
    assert wanted - words_in_code(name) == set()


def test_every_operation_is_documented_with_its_parameters():
    calls = [f"`{name}({', '.join(parameters)})`" for name, (parameters, _) in SIGNATURES.items()]
    assert [call for call in calls if call not in page("specs.md")] == []


def test_every_name_that_a_spec_can_use_is_documented():
    fields = [name for kind in (TARGET, *YIELDS.values()) for name in kind.fields]
    assert {*RESERVED, *fields, *SETTLED, *load_library(None).roles} - words_in_code("specs.md") == set()


def test_the_documented_defaults_are_the_referees():
    rows = [f"| `{key}` | `{json.dumps(value)}` |" for key, value in DEFAULTS.items()]
    assert [row for row in rows if row not in page("configuration.md")] == []


def test_the_examples_pass_the_checker(project):
    arguments, loop, examining, findings, override, borrowing = blocks("specs.md", "yaml")
    role, lenses = blocks("specs.md", "markdown")
    write(project, "protocols/debate.yaml", override)
    write(project, "protocols/a.yaml", spec(name="a", command="a") + re.sub(r"(?m)^(?=.)", "  ", loop) + arguments)
    seats = "{critic: {role: devils-advocate}, refuter: {role: proponent}}"
    write(
        project, "protocols/d.yaml", spec(name="d", command="d", seats=seats) + re.sub(r"(?m)^(?=.)", "  ", examining)
    )
    borrower = spec(first=None, name="b", command="b", seats=None).removesuffix("steps:\n")
    write(project, "protocols/b.yaml", borrower + borrowing + findings)
    write(project, "protocols/c.yaml", spec(first=asks("a", "a"), name="c", command="c", seats="{a: {role: privacy}}"))
    write(project, "roles/privacy.md", role)
    write(project, "lenses.md", lenses)
    write(project, "config.json", *blocks("configuration.md", "json"))
    assert faults_in(project) == []
    assert "on-call" in [lens["name"] for lens in all_lenses(str(project), load_config(str(project)), [])]
