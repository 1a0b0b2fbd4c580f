import pytest

from rebut.compiler.library import load_library
from tests.support.own_specs import faults_in, shipping_only, spec, write


def override(name, text, version=2):
    return f"version: {version}\nname: {name}\nextends: {name}\n{text}\n"


def step_of(protocol, name):
    return next(step for step in protocol.compiled["steps"] if step["id"] == name)


CHEAPER = override(
    "debate", "seats: {adversary: {model: haiku}}\nsteps: [{id: attack, returns: {critiques: {max: 3}}}]"
)


def test_an_override_changes_a_model_and_a_cap_and_nothing_else(here):
    expected = load_library(None).protocols
    expected["debate"].compiled["seats"]["adversary"]["model"] = "haiku"
    step_of(expected["debate"], "attack")["returns"]["fields"]["critiques"]["max"] = 3
    write(here, "protocols/debate.yaml", CHEAPER)
    for name, protocol in load_library(here).protocols.items():
        assert protocol.compiled == expected[name].compiled


def test_an_override_survives_an_upgrade(here):
    upgraded = shipping_only(here / "upgraded", "debate")
    path = upgraded / "protocols/debate.yaml"
    path.write_bytes(path.read_bytes().replace(b"command: debate", b"command: debate\ndeadline: 1h"))
    write(here, "protocols/debate.yaml", CHEAPER)
    debate = load_library(here, upgraded).protocols["debate"].compiled
    assert (debate["deadline"], debate["seats"]["adversary"]["model"]) == (3600, "haiku")


def test_an_override_adds_a_seat_with_a_step_of_the_protocol_itself(here):
    more = "steps: [{use: debate.attack, id: audit, seat: auditor, returns: {critiques: {list: critique, ids: A}}}]"
    write(here, "protocols/debate.yaml", override("debate", f"seats: {{auditor: {{role: arbiter}}}}\n{more}"))
    before, after = (load_library(project).protocols["debate"] for project in (None, here))
    assert step_of(after, "audit")["goal"] == step_of(before, "attack")["goal"]
    assert after.compiled["calls"] == {bound: count + 1 for bound, count in before.compiled["calls"].items()}


def test_an_override_reaches_into_a_borrowed_step_and_can_drop_a_key(here):
    changes = "steps: [{id: refute, without: [when], returns: {refutations: {about: briefly}}}]"
    write(here, "protocols/second-opinion.yaml", override("second-opinion", changes, version=1))
    refute = step_of(load_library(here).protocols["second-opinion"], "refute")
    field = refute["returns"]["fields"]["refutations"]
    assert ("when" in refute, field["type"], field["about"]) == (False, "one_per", "briefly")


@pytest.mark.parametrize(("version", "patches_are_checked"), [(1, False), (2, True)])
def test_an_override_of_a_step_extends_the_spec_of_its_own_version(here, version, patches_are_checked):
    write(here, "protocols/debate.yaml", override("debate", "steps: [{id: attack, goal: Mine.}]", version))
    steps = [step.id for step in load_library(here).protocols["debate"].steps]
    assert ("check-patches" in steps) is patches_are_checked


def test_an_extension_under_a_new_name_has_only_its_own_command(here):
    write(here, "protocols/mine.yaml", "version: 1\nname: mine\nextends: council\ncommand: mine\n")
    assert load_library(here).protocols["mine"].compiled["commands"] == ["mine"]


REFUSED = {
    "an unknown base": (
        spec(extends="debat"),
        "debat",
        'there is no shipped protocol "debat"',
        'did you mean "debate"?',
    ),
    "an unknown lender": (
        spec("{use: debat.attack}"),
        "debat",
        'there is no protocol "debat"',
        'did you mean "debate"?',
    ),
    "an unknown step": (
        spec("{use: debate.atack}"),
        "atack",
        '"debate" has no "atack" among its steps',
        'did you mean "attack"?',
    ),
    "an unknown key to leave out": (
        spec(first="{use: debate.attack, without: [seald]}"),
        "seald",
        '"debate.attack" has no "seald"',
        'did you mean "sealed"?',
    ),
    "borrowing from itself": (
        spec("{use: mine.attack}"),
        "mine.attack",
        '"mine" borrows from itself',
        "the cycle is mine → mine",
    ),
    "a loop in a loop": (
        spec("{id: b, repeat: 2, steps: [{use: dev-loop.attempts}]}"),
        "{use: dev-loop.attempts}",
        "a loop cannot hold a loop",
        "borrow its steps one by one",
    ),
    "a shipped command": (
        spec(command="debate"),
        "debate",
        '"/debate" already starts "debate"',
        "a command and a skill each need a name of their own",
    ),
    "a step changed twice": (
        "version: 1\nname: mine\nextends: debate\ncommand: mine\nsteps: [{id: attack}, {id: attack}]",
        "attack",
        'the name "attack" is taken',
        "choose another for this step",
    ),
    "a loop's step changed from outside": (
        "version: 1\nname: mine\nextends: dev-loop\ncommand: mine\nsteps: [{id: verify, goal: G}]",
        "verify",
        'step "verify" is inside a loop',
        'change it in the "steps" of "attempts"',
    ),
    "a misspelt key to take out": (
        "version: 1\nname: mine\nextends: debate\ncommand: mine\nsteps: [{id: defend, without: [wehn]}]",
        "wehn",
        'step "defend" has no "wehn"',
        'did you mean "when"?',
    ),
    "a misspelt step to change": (
        "version: 1\nname: mine\nextends: debate\ncommand: mine\nsteps: [{id: atack, goal: G}]",
        "atack",
        '"debate" has no step "atack" to change',
        'did you mean "attack"?',
    ),
}


@pytest.mark.parametrize("slip", REFUSED)
def test_a_slip_is_refused_with_its_place_and_a_hint(here, slip):
    text, *expected = REFUSED[slip]
    write(here, "protocols/mine.yaml", text)
    assert faults_in(here) == [tuple(expected)]


def test_a_shipped_name_needs_extends(here):
    write(here, "protocols/debate.yaml", spec(name="debate"))
    hint = 'rename this one, or add "extends: debate" to override it'
    assert faults_in(here) == [("debate", 'there is already a protocol "debate"', hint)]


def test_a_fault_in_borrowed_text_names_the_file_that_borrows_it(here):
    write(here, "protocols/mine.yaml", spec(first="{use: debate.defences}"))
    [(_, message, _)] = faults_in(here)
    assert message == 'step "defences" reads "defend", which is not a step (as .rebut/protocols/mine.yaml uses it)'


def test_a_long_chain_of_borrowing_is_refused(here, roles_only):
    for number in range(40):
        borrowed = [f"{{use: p{number + 1:02}.attack, id: {name}}}" for name in ("attack", "b", "c")]
        write(here, f"protocols/p{number:02}.yaml", spec(*borrowed, first=None, name=f"p{number:02}"))
    assert "this is borrowed through more than 10 protocols" in {
        message for _, message, _ in faults_in(here, roles_only)
    }


@pytest.mark.parametrize("name", ["debate", "battle-test"])
def test_an_old_override_of_a_model_has_todays_steps_even_if_the_seat_is_borrowed(here, name):
    write(here, f"protocols/{name}.yaml", override(name, "seats: {adversary: {model: sonnet}}", version=1))
    mine, shipped = (load_library(project).protocols[name].compiled for project in (here, None))
    assert (mine["steps"], mine["seats"]["adversary"]["model"]) == (shipped["steps"], "sonnet")
