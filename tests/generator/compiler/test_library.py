import json
import re

import pytest

from rebut.compiler.library import load_library
from rebut.sources.documents import load_json
from rebut.sources.schema_check import SCHEMAS, check
from rebut_referee.errors import RefusalError
from rebut_referee.project.config import DEFAULTS, load_config
from tests.support.own_specs import asks, faults_in, rebut, spec, write

SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "a BOM": lambda text: "\ufeff" + text,
    "no last line end": str.rstrip,
    "trailing white space": lambda text: text.replace("\n", " \t\n"),
    "a tab after a colon": lambda text: text.replace("name: ", "name:\t"),
    "document marks": lambda text: f"---\n{text}...\n",
}
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
CONFIG = json.loads((SCHEMAS / "config.schema.json").read_bytes())["properties"]


@pytest.mark.parametrize("way", SAVED)
def test_a_spec_means_the_same_however_it_is_saved(compiled, way):
    assert compiled(SAVED[way](spec())) == compiled(spec())


def test_the_case_of_a_files_ending_does_not_matter(here, roles_only):
    write(here, "protocols/mine.YAML", spec())
    assert list(load_library(here, roles_only).protocols) == ["mine"]


def test_no_and_on_are_words(compiled):
    step = compiled(spec("{id: no, seat: judge, goal: G, returns: {on: {one_of: [yes, no, off]}}}"))["steps"][1]
    assert (step["id"], step["returns"]["fields"]["on"]["choices"]) == ("no", ["value", ["yes", "no", "off"]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (spec().replace("  - ", "\t- "), "a tab cannot indent YAML"),
        (spec() + "command: other\n", 'duplicate key "command"'),
        (spec().encode("utf-16"), "the file is not UTF-8"),
        (spec(builds="no"), '"builds" must be true or false, not text'),
        ("", "the file must be a mapping, not empty"),
        (BOMB, "aliases repeat this past the limit of 50,000 values or 2,000,000 characters"),
        (spec() + "#" * 10_000_000, "the file is over the limit of 1,000,000 bytes"),
    ],
    ids=["tabs", "a key twice", "UTF-16", "no for false", "empty", "an alias bomb", "10 MB"],
)
def test_a_spec_that_cannot_be_read_is_refused_with_the_cause(faults, content, message):
    assert [found for _, found, _ in faults(content)] == [message]


def test_one_protocol_in_two_files_is_refused(here, faults):
    write(here, "protocols/mine.yml", spec())
    assert faults(spec()) == [("mine", '"mine" is also in .rebut/protocols/mine.yaml', "keep one file")]


def test_a_link_out_of_the_project_is_not_read(here, home, roles_only):
    (here / ".rebut/roles").mkdir(parents=True)
    (home / "notes.md").write_text("private")
    (here / ".rebut/roles/notes.md").symlink_to(home / "notes.md")
    assert faults_in(here, roles_only) == [("", "this link leads outside the project", "copy the file in")]


@pytest.mark.parametrize("command", [["install"], ["explain", "debate"]])
def test_a_fault_is_printed_once_with_its_line(here, command):
    write(here, "protocols/mine.yaml", spec(asks("judge", "judge", "sees: [atack]")))
    result = rebut(*command)
    assert result.exit_code == 2
    assert result.stderr == (
        '.rebut/protocols/mine.yaml:11:61: error: step "judge" sees "atack", which is not a step\n'
        "   11 |   - {id: judge, seat: judge, goal: G, returns: note, sees: [atack]}\n"
        "      |                                                             ^^^^^\n"
        '   hint: did you mean "attack"?\n'
    )


def test_a_protocol_is_found_by_its_command_too():
    assert load_library(None).protocol_named("/contract").name == "devils-advocate"


def test_a_model_for_an_unknown_role_is_refused(here, roles_only):
    write(here, "config.json", '{"models": {"arbitre": "opus"}}')
    assert faults_in(here, roles_only) == [('"arbitre"', '"arbitre" is not a role', 'did you mean "arbiter"?')]


def test_the_config_schema_has_the_referees_defaults():
    assert {key: rule["default"] for key, rule in CONFIG.items() if "default" in rule} == DEFAULTS


def configs():
    values = [value for rule in CONFIG.values() for value in rule.get("enum", [])]
    values += [None, 2, "", "x", [], ["a"], [""], [1], {}, {"arbiter": "gpt"}, {"arbiter": ["opus"]}]
    values += [{"arbiter": model} for model in CONFIG["models"]["additionalProperties"]["enum"]]
    yield from (json.dumps({key: value}) for key in {*CONFIG, *DEFAULTS, "other"} for value in values)
    yield from ("\ufeff{}", '{\r\n\t"teams": "off"\r\n}', "", "[]", "{} // note", '{"teams": "off",}')
    yield '{"teams": "off", "teams": "off"}'


def test_the_checker_and_the_referee_accept_the_same_configs(here):

    def accepts(read):
        try:
            return bool(read())
        except RefusalError:
            return False

    for text in configs():
        path = write(here, "config.json", text)
        by_schema = accepts(lambda path=path: not check(load_json(path, "config"), "config"))
        assert by_schema == accepts(lambda: load_config(str(here))), text


@pytest.mark.parametrize("name", ["protocol", "role", "config", "bundle"])
def test_an_editor_can_describe_every_key(name):
    def undescribed(node):
        if isinstance(node, dict):
            yield from (key for key, rule in node.get("properties", {}).items() if "description" not in rule)
        for inner in node.values() if isinstance(node, dict) else node if isinstance(node, list) else []:
            yield from undescribed(inner)

    text = (SCHEMAS / f"{name}.schema.json").read_text(encoding="utf-8")
    assert list(undescribed(json.loads(text))) == []
    assert not re.search(r'"\$ref": "[^#]', text)
