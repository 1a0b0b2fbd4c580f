"""A user's specs mean what they meant to the release that they were written for."""

import json

import pytest

from rebut.compiler.library import load_library
from tests.released.playing import V1, conversation, make_project, meaning, play
from tests.support.own_specs import rebut

SCENARIOS = [json.loads(line) for line in (V1 / "scenarios.jsonl").read_text().splitlines()]
FOLLOWS_UPGRADES = ("overrides", "second-opinion")
"""It changes only settings, and its docs promised that it would follow the shipped steps through upgrades."""
SCENARIOS = [each for each in SCENARIOS if (each["specs"], each["name"]) != FOLLOWS_UPGRADES]
MINOR = ("low", "minor", "watch", "advisory")


@pytest.fixture(scope="module")
def install_of(tmp_path_factory):
    """The .claude folder for a set of specs. Each set is installed once."""
    installs = {}

    def install(specs):
        if specs not in installs:
            project = make_project(tmp_path_factory.mktemp(specs), specs).root
            done = rebut("install", "--project", str(project))
            assert done.exit_code == 0, done.output
            installs[specs] = project / ".claude"
        return installs[specs]

    return install


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda each: f"{each['specs']}/{each['name']}")
def test_a_spec_asks_and_decides_as_it_did(tmp_path, install_of, scenario):
    repo = make_project(tmp_path, scenario["specs"])
    result = play(conversation(repo, install_of(scenario["specs"]), scenario["replies"]), scenario)
    meant = dict(scenario["meant"])
    clear = meant.pop("clear")
    assert meaning(result) == meant
    # An open major now keeps a run from being clear.
    clear = clear and all(severity in MINOR for severity, _, is_open in meant["findings"].values() if is_open)
    assert result["clear"] == clear


def test_an_untouched_override_still_loads(tmp_path):
    protocols = load_library(make_project(tmp_path, "starters").root).protocols
    assert {path.stem for path in V1.glob("specs/starters/protocols/*")} <= set(protocols)


def test_an_override_of_settings_alone_keeps_them_and_gains_the_new_steps(tmp_path):
    compiled = load_library(make_project(tmp_path, "overrides").root).protocols["second-opinion"].compiled
    assert (compiled["deadline"], compiled["seats"]["refuter"]["model"]) == (7200, "sonnet")
    assert [step["id"] for step in compiled["steps"]] == ["review", "sweep", "against", "refute"]


def test_an_override_keeps_its_deadline_model_and_cap(tmp_path, install_of):
    repo = make_project(tmp_path, "overrides")
    [scenario] = [each for each in SCENARIOS if (each["specs"], each["name"]) == ("overrides", "debate")]
    talk = conversation(repo, install_of("overrides"), scenario["replies"])
    result = play(talk, scenario)
    assert [call["model"] for call in result["calls"] if call["step"] == "attack"] == ["sonnet"]
    assert "at most 6" in talk.briefs_for("attack")[0]
    assert load_library(repo.root).protocols["debate"].compiled["deadline"] == 7200
