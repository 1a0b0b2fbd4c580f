import pytest

from tests.support.own_specs import asks, spec

PEER = 'the work of "critic" in step "attack"'
SEES = ("sealed", f'step "b" is sealed, but sees {PEER}', 'take it out of what the step reads, or drop "sealed"')
FRESH = "{critic: {role: arbiter}, judge: {role: arbiter, fresh: true}}"


def sealed(more=""):
    return asks("b", "judge", f"sealed: true, {more}")


def loop(*steps):
    return f"{{id: again, repeat: 2, steps: [{', '.join(steps)}]}}"


def lead(more):
    return f"{{id: c, ask: lead, goal: G, returns: note, {more}}}"


LEAKS = {
    "directly": spec(sealed("sees: [attack]")),
    "a let": spec("{id: c, let: {x: attack.say}}", sealed("sees: [c]")),
    "the lead's answer": spec(lead("sees: [attack]"), sealed("sees: [c]")),
    "a lead that has heard the peer": spec(lead("after: [attack]"), sealed("sees: [c]")),
    "its item": spec(sealed("for: f in attack.faults, max: 2")),
    "its name": spec(sealed("for: n in lenses, max: 2, name: attack.say")),
    "its teammate's name": spec(
        sealed(), seats="{critic: {role: arbiter}, judge: {role: arbiter, teammate: '{attack.say}'}}"
    ),
    "a rule's complaint": spec(sealed("rules: [{require: report.say, else: '{attack.say}'}]")),
    "its contract": spec("{id: b, seat: judge, sealed: true, goal: G, returns: {a: {one_of: '[attack.say]'}}}"),
    "a skill's name": spec("{id: c, skills: '[attack.say]'}", sealed("sees: [c]")),
    "a watched path": spec("{id: c, snapshot: {watch: '[attack.say]'}}", sealed("sees: [c]")),
    "its own earlier report": spec(asks("c", "judge", "sees: [attack]"), sealed("sees: [c]"), seats=FRESH),
    "the last round": spec(first=loop(sealed("sees: [previous]"), asks("attack", "critic"))),
    "a step of the last round": spec(first=loop(sealed("sees: [previous.attack]"), asks("attack", "critic"))),
    "the rounds so far": spec(first=loop(sealed("sees: [again.rounds]"), asks("attack", "critic"))),
    "a finished loop": spec(sealed("sees: [again]"), first=loop(asks("attack", "critic"))),
    "a diff of the peer's writes": spec(
        "{id: c, snapshot: {}}",
        "{id: d, snapshot: {since: c}, after: [attack]}",
        sealed("sees: [d.diff]"),
        first=asks("attack", "critic", "writes: target.paths"),
        authority="change",
        builds="true",
    ),
}
MEMORIES = {
    "before": [asks("c", "judge", "sees: [attack]"), sealed()],
    "later in a loop": [loop(sealed(), asks("c", "judge", "sees: [attack]"))],
}
SOUND = {
    "waiting for a peer": spec(sealed("after: [attack], when: attack.faults")),
    "its own work": spec(asks("c", "judge"), sealed("sees: [c]")),
    "its own last round": spec(loop(sealed("sees: [previous.b]"), asks("c", "critic"))),
    "seeing a peer afterwards": spec(sealed(), asks("c", "judge", "sees: [attack]")),
    "a fresh agent": spec(*MEMORIES["before"], seats=FRESH),
    "the lead's framing": spec(lead("sees: [target]"), sealed("sees: [c]")),
}


@pytest.mark.parametrize("way", LEAKS)
def test_a_peers_work_cannot_reach_a_sealed_seat(faults, way):
    assert faults(LEAKS[way]) == [SEES]


@pytest.mark.parametrize("when", MEMORIES)
def test_a_resumed_seat_that_has_seen_a_peer_is_not_sealed(faults, when):
    message = f'step "b" is sealed, but its seat remembers {PEER}, from step "c"'
    assert faults(spec(*MEMORIES[when])) == [("sealed", message, 'give the seat "fresh: true", or drop "sealed"')]


def test_an_adopted_agent_is_not_sealed(faults):
    message = 'step "b" is sealed, but adopts an agent that may have seen anything'
    found = faults(spec(sealed("adopt: {agent: args.words, recap: today}")))
    assert found == [("sealed", message, 'drop "adopt", or "sealed"')]


@pytest.mark.parametrize("case", SOUND)
def test_a_seal_that_holds_is_accepted(faults, case):
    assert faults(SOUND[case]) == []


@pytest.mark.parametrize(
    ("steps", "seats"),
    [
        ([asks("b", "critic", "judge: true, sees: [attack]")], "{critic: {role: arbiter, fresh: true}}"),
        ([asks("b", "critic", "judge: true")], "{critic: {role: arbiter}}"),
        (
            [asks("c", "judge", "for: f in attack.faults, max: 2"), asks("b", "critic", "judge: true, sees: [c]")],
            "{critic: {role: arbiter, fresh: true}, judge: {role: arbiter}}",
        ),
    ],
    ids=["it sees its work", "it remembers its work", "its work is another's item"],
)
def test_an_author_cannot_judge(faults, steps, seats):
    message = '"critic" judges in step "b", but is an author in step "attack"'
    assert faults(spec(*steps, seats=seats)) == [("judge", message, "give the judge a seat of its own")]
