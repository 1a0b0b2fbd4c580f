import json
import re

import jsonschema
import pytest
import yaml

from rebut.compiler.library import load_library
from rebut.shipped import SPECS
from tests.support.own_specs import installed, rebut, write
from tests.support.scripts import PLAN_PATH, Script, critique, for_each, quote

SHIPPED = sorted(path.stem for path in SPECS.glob("protocols/*.yaml"))


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [({"verdict": "standing"}, "rework"), ({"verdict": "refuted", "evidence": quote()}, "proceed")],
)
def test_a_blank_spec_runs_as_it_is(project, answer, outcome):
    assert rebut("new", "mine").output == (
        "Wrote .rebut/protocols/mine.yaml.\n"
        "Edit it, check it with `rebut explain mine`, and put it to work with `rebut install`.\n"
    )
    script = Script({"attack": {"faults": [critique()]}, "refute": for_each("answers", argument="So.", **answer)})
    result = installed(project, script).run(f"/mine {PLAN_PATH}")
    assert (result["status"], result["outcome"]) == ("complete", outcome)


def test_a_copy_of_any_shipped_protocol_differs_only_in_its_names(project):
    for name in SHIPPED:
        assert rebut("new", f"my-{name}", "--from", name).exit_code == 0
    protocols = load_library(project).protocols
    for name in SHIPPED:
        renamed = {**protocols[name].compiled, "name": f"my-{name}", "commands": [f"my-{name}"]}
        assert protocols[f"my-{name}"].compiled == renamed
    assert rebut("install").exit_code == 0


def test_an_override_changes_nothing_until_its_lines_are_taken_up(project):
    for name in SHIPPED:
        assert rebut("new", name).exit_code == 0
    shipped = {name: each.compiled for name, each in load_library(None).protocols.items()}
    assert {name: each.compiled for name, each in load_library(project).protocols.items()} == shipped
    for path in project.glob(".rebut/protocols/*.yaml"):
        path.write_text(re.sub(r"(?m)^#(?=\w|  )", "", path.read_text()))
    changed = load_library(project).protocols
    assert {each.compiled["deadline"] for each in changed.values()} == {7200}
    assert changed["debate"].compiled["seats"]["adversary"]["model"] == "sonnet"
    assert [
        step.compiled["returns"]["fields"]["critiques"]["max"]
        for step in changed["debate"].steps
        if step.id == "attack"
    ] == [6]


@pytest.mark.parametrize("arguments", [["mine"], ["debate", "--from", "debate"], ["mine", "--from", "council"]])
def test_the_editors_schema_lies_beside_the_spec_and_fits_it(project, arguments):
    rebut("new", *arguments)
    path = project / f".rebut/protocols/{arguments[0]}.yaml"
    relative = re.match(r"# yaml-language-server: \$schema=(\.\./\S+)\n", path.read_text())[1]
    jsonschema.validate(yaml.safe_load(path.read_text()), json.loads((path.parent / relative).read_bytes()))


@pytest.mark.parametrize("file", ["mine.yaml", "mine.yml"])
def test_a_spec_is_never_overwritten(project, file):
    path = write(project, f"protocols/{file}", "half written")
    result = rebut("new", "mine")
    assert result.stderr == f"error: .rebut/protocols/{file} exists\nhint: edit it, or choose another name\n"
    assert (result.exit_code, path.read_text(), list(path.parent.iterdir())) == (2, "half written", [path])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["../x"], '"../x" cannot be a protocol\'s name'),
        (["My Review"], '"My Review" cannot be a protocol\'s name'),
        (["review"], '"/review" is a command already'),
        (["null"], 'YAML would not read "null" as a name'),
        (["contract"], 'the name "contract" belongs to the shipped protocol "devils-advocate"'),
        (["debate", "--from", "council"], 'the name "debate" belongs to the shipped protocol "debate"'),
        (["mine", "--from", "debat"], 'there is no protocol "debat"'),
    ],
)
def test_a_name_that_would_not_work_is_refused_before_anything_is_written(project, arguments, message):
    result = rebut("new", *arguments)
    assert (result.exit_code, result.stderr.splitlines()[0]) == (2, f"error: {message}")
    assert not (project / ".rebut").exists()


def test_nothing_is_written_through_a_link(project, home):
    (home / "notes").write_text("mine")
    (project / ".rebut/schemas").mkdir(parents=True)
    (project / ".rebut/schemas/role.schema.json").symlink_to(home / "notes")
    (project / ".rebut/protocols").symlink_to(home)
    assert rebut("new", "mine").stderr.startswith("error: .rebut/protocols leads outside the project\n")
    (project / ".rebut/protocols").unlink()
    assert (rebut("new", "mine").exit_code, (home / "notes").read_text()) == (0, "mine")


def test_a_read_only_schema_is_not_replaced(project):
    path = write(project, "schemas/role.schema.json", "mine")
    path.chmod(0o444)
    assert ("The file is read-only" in rebut("new", "mine").stderr, path.read_text()) == (True, "mine")


def test_from_a_subfolder_the_spec_goes_to_the_projects_root(project, monkeypatch):
    monkeypatch.chdir(project / "docs")
    assert rebut("new", "mine").output.startswith("Wrote ../.rebut/protocols/mine.yaml.\n")


def test_the_home_folder_gets_no_spec_since_no_install_would_read_it(home, monkeypatch):
    monkeypatch.chdir(home)
    assert rebut("new", "mine").stderr == (
        "error: your home folder is no project, so no install would read this spec\nhint: run it in a project\n"
    )
    assert not (home / ".rebut").exists()
