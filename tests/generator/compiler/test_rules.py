import pytest

from tests.support.own_specs import asks, spec

# Each slip: a spec, the text that the fault marks, its message and its hint.
REFUSED = {
    "a missing key": (
        spec(description=None),
        "version: 1",
        'protocol "mine" has no "description"',
        'add "description"',
    ),
    "a misspelt key": (spec(dedline="5m"), "dedline", 'unknown key "dedline"', 'did you mean "deadline"?'),
    "nothing starts it": (spec(command=None), "mine", "nothing starts this protocol", 'add "command" or "skill"'),
    "a skill with no when": (spec(skill="{name: s}"), "{name: s}", 'the skill has no "when"', 'add "when"'),
    "a reference that is not there": (
        spec(skill="{name: s, when: W, references: [companion-skill.md]}"),
        "companion-skill.md",
        "there is no references/companion-skill.md",
        'did you mean "companion-skills.md"?',
    ),
    "a file of another name": (
        spec(name="other"),
        "other",
        'the protocol in mine.yaml is named "other"',
        "name the file for the protocol",
    ),
    "a name of Claude Code's": (
        spec(command="review"),
        "review",
        'Claude Code has taken the name "review"',
        "choose another, or its own command would run",
    ),
    "a name of ours": (
        spec(command="rebut"),
        "rebut",
        'rebut has taken the name "rebut"',
        "choose another, or its own command would run",
    ),
    "one name for command and skill": (
        spec(skill="{name: mine, when: W}"),
        "mine",
        '"/mine" already starts "mine"',
        "a command and a skill each need a name of their own",
    ),
    "a seat with no role": (spec(seats="{critic: {}}"), "{}", 'seat "critic" has no "role"', 'add "role"'),
    "an unknown role": (
        spec(seats="{critic: {role: arbitre}}"),
        "arbitre",
        '"arbitre" is not a role',
        'did you mean "arbiter"?',
    ),
    "a seat named lead": (
        spec(seats="{critic: {role: arbiter}, lead: {role: arbiter}}"),
        "lead",
        '"lead" is the main conversation, not a seat',
        'use "ask: lead" in a step',
    ),
    "an unknown seat": (spec(asks("b", "juge")), "juge", '"juge" is not a seat', 'did you mean "judge"?'),
    "a step with no id": (spec("{let: {}}"), "{let: {}}", 'this step has no "id"', 'add "id"'),
    "an id twice": (
        spec("{id: attack, let: {}}"),
        "attack",
        'the name "attack" is taken',
        "choose another for this step",
    ),
    "a reserved id": (
        spec("{id: findings, let: {}}"),
        "findings",
        'the name "findings" is taken',
        "choose another for this step",
    ),
    "a step of no kind": (
        spec("{id: b}"),
        "{id: b}",
        'step "b" does not say what it is',
        "give exactly one of seat, seats, ask, let, check, snapshot, skills, stop, write, weigh, freeze, steps",
    ),
    "a step of two kinds": (
        spec("{id: b, let: {}, stop: S, when: attack}"),
        "{id: b, let: {}, stop: S, when: attack}",
        'step "b" is both let and stop',
        "give exactly one of seat, seats, ask, let, check, snapshot, skills, stop, write, weigh, freeze, steps",
    ),
    "a key of another kind": (spec("{id: b, let: {}, goal: G}"), "goal", '"goal" does not go with "let"', "remove it"),
    "a step with no goal": (
        spec("{id: b, ask: lead, returns: note}"),
        "{id: b, ask: lead, returns: note}",
        'step "b" has no "goal"',
        'add "goal"',
    ),
    "seeing an unknown step": (
        spec(asks("judge", "judge", "sees: [atack]")),
        "atack",
        'step "judge" sees "atack", which is not a step',
        'did you mean "attack"?',
    ),
    "seeing an unknown step with hyphens": (
        spec("{id: top-ten, let: {}}", asks("b", "judge", "sees: [top-tem]")),
        "top-tem",
        'step "b" sees "top-tem", which is not a step',
        'did you mean "top-ten"?',
    ),
    "waiting for an unknown step": (
        spec(asks("b", "judge", "after: [atack]")),
        "atack",
        'step "b" waits for "atack", which is not a step',
        'did you mean "attack"?',
    ),
    "waiting for a name": (
        spec(asks("b", "judge", "after: [target]")),
        "target",
        'step "b" waits for "target", which is not a step',
        'expected "attack" or "b"',
    ),
    "since no snapshot": (
        spec("{id: b, snapshot: {since: attack}}"),
        "attack",
        '"attack" is not a snapshot step',
        'compare with a step that has "snapshot"',
    ),
    "a cycle": (
        spec("{id: b, let: {x: c.x}}", "{id: c, let: {x: b.x}}"),
        "b",
        'step "b" waits for itself',
        "the cycle is b → c → b",
    ),
    "a cycle through a teammate's name": (
        spec(seats="{critic: {role: arbiter, teammate: '{attack.say}'}}"),
        "attack",
        'step "attack" waits for itself',
        "the cycle is attack → attack",
    ),
    "a false condition": (
        spec(asks("b", "judge", "when: 1 > 2")),
        "1 > 2",
        'step "b" can never run',
        "its condition is always false",
    ),
    "a contradiction": (
        spec(asks("b", "judge", "when: attack and not attack")),
        "attack and not attack",
        'step "b" can never run',
        "its condition is always false",
    ),
    "a stop with no condition": (spec("{id: b, stop: S}"), "stop", 'step "b" would stop every run', 'add "when"'),
    "no seat": (
        spec(first="{id: b, let: {}}"),
        "{id: b, let: {}}",
        "no step asks a seat, so nothing would be reviewed",
        'add a step with "seat"',
    ),
    "a fan-out with no maximum": (
        spec(asks("b", "judge", "for: f in attack.faults")),
        "for",
        'step "b" has no maximum',
        'add "max", so that its cost is known',
    ),
    "a loop with no maximum": (
        spec("{id: b, steps: [{id: c, let: {}}]}"),
        "steps",
        'step "b" has no maximum',
        'add "repeat", so that its cost is known',
    ),
    "a maximum with no fan-out": (
        spec(asks("b", "judge", "max: 3")),
        "max",
        '"max" does nothing without "for"',
        "remove it",
    ),
    "a for that is no loop": (
        spec(asks("b", "judge", "for: attack.faults, max: 3")),
        "attack.faults",
        '"for" must read "NAME in LIST"',
        'an "if CONDITION" may follow',
    ),
    "an item that hides the target": (
        spec(asks("b", "judge", "for: target in attack.faults, max: 3")),
        "target",
        'the name "target" is taken',
        "choose another for the item",
    ),
    "a let that hides the item": (
        spec(show="[{for: f in findings, let: {f: today}, line: L}]"),
        "f",
        '"f" already names the item',
        "choose another name",
    ),
    "a path with no outcome": (
        spec(outcomes="[{name: a, when: findings, means: M}]"),
        "when",
        "a run in which no condition holds has no outcome",
        'end the list with an outcome that has no "when"',
    ),
    "an outcome out of reach": (
        spec(outcomes="[{name: a, means: M}, {name: b, means: M}]"),
        "{name: b, means: M}",
        'outcome "b" can never be reached',
        '"a" before it has no "when"',
    ),
    "an outcome with no meaning": (
        spec(outcomes="[{name: a}]"),
        "{name: a}",
        'this outcome has no "means"',
        'add "means"',
    ),
    "findings that are not": (
        spec(findings="[{for: f in lenses, disposition: {}}]"),
        "f in lenses",
        "these are not findings",
        'a finding is an entry with a "title" in a list with "ids"',
    ),
    "a reviewer that can write": (
        spec(seats="{critic: {role: implementer}}"),
        "critic",
        'seat "critic" reviews, but its role "implementer" has Write, Edit, Bash',
        'use a role that only reads, or give the step "writes"',
    ),
    "an edit when read-only": (
        spec(edits="[{append: Review, body: [B]}]"),
        "edits",
        'a read-only protocol cannot have "edits"',
        'remove it, or set "authority: change"',
    ),
    "a writing seat when read-only": (
        spec(asks("b", "judge", "writes: target.paths")),
        "writes",
        'a read-only protocol cannot have "writes"',
        'remove it, or set "authority: change"',
    ),
    "a writing seat without builds": (
        spec(asks("b", "judge", "writes: target.paths"), authority="change"),
        "writes",
        '"writes" is for protocols that build',
        'set "builds: true" and "authority: change"',
    ),
    "an authority from no option": (
        spec(authority="{option: mode}"),
        "{option: mode}",
        '"mode" is not an option that gives an authority',
        'give it a default, and "one_of" from read-only, propose, change',
    ),
    "text after the bar named words": (
        spec(arguments="{after_bar: words}"),
        "words",
        'the name "words" is taken',
        "choose another for this text",
    ),
    "a section whose body is a list": (
        spec(
            "{id: b, ask: lead, goal: G, returns: {parts: {list: {heading: text, body: {list: text}}}}}",
            authority="change",
            edits="[{rewrite: b.parts}]",
        ),
        "b.parts",
        'the "body" of these items is not text',
        'give that field the type "text"',
    ),
    "an option of ours": (
        spec(arguments="{options: {diff: {}}}"),
        "diff",
        'the name "diff" is taken',
        "choose another for this option",
    ),
    "a default that is not allowed": (
        spec(arguments="{options: {depth: {one_of: [deep], default: depe}}}"),
        "depe",
        'the default of "depth" is not one of its values',
        'did you mean "deep"?',
    ),
    "a section in a diff": (
        spec(authority="change", arguments="{target: [diff]}", edits="[{append: R, body: [B]}]"),
        "append",
        '"append" needs a target that is a file or plan',
        'narrow "arguments.target"',
    ),
    "a report over the proposal": (
        spec(authority="change", arguments="{target: [change]}", edits="[{create: design.md, title: T, body: [B]}]"),
        "design.md",
        '"design.md" is the change\'s own file',
        "give the report another name",
    ),
    "an edit with no body": (
        spec(authority="change", edits="[{append: R}]"),
        "{append: R}",
        'this edit has no "body"',
        'add "body"',
    ),
    "patches that are not there": (
        spec(authority="change", edits="[{patch: attack.faults}]"),
        "attack.faults",
        'this must be a list of items that have "id" and "patch"',
        "",
    ),
    "patches that are text": (
        spec(
            "{id: b, seat: judge, goal: G, returns: {mends: {list: {id: text, patch: text}}}}",
            authority="change",
            edits="[{patch: b.mends}]",
        ),
        "b.mends",
        'the "patch" of these items is not a patch',
        'give that field the type "patch"',
    ),
    "an unknown journal event": (
        spec(authority="change", journal="[{event: decison, fields: {}}]"),
        "decison",
        '"decison" is not a journal event',
        'did you mean "decision"?',
    ),
    "a journal entry that lacks a field": (
        spec(authority="change", journal="[{event: task.start, fields: {}}]"),
        "{}",
        'the "task.start" entry has no "ref"',
        'add "ref"',
    ),
    "a check from the spec": (
        spec("{id: b, check: '\"make\"'}", authority="change", builds="true"),
        "'\"make\"'",
        "a check must be a command that the user types",
        "name an option with no default, such as args.check",
    ),
    "a shell expansion": (
        spec(description="See !`id`"),
        "!`",
        "this shell expansion would run a program",
        'Claude Code runs what follows "!`"; put a space between the two signs',
    ),
}


@pytest.mark.parametrize("slip", REFUSED)
def test_a_slip_is_refused_with_its_place_and_a_hint(faults, slip):
    text, *expected = REFUSED[slip]
    assert faults(text) == [tuple(expected)]


def test_the_steps_in_loops_count_towards_the_limit(faults):
    inner = [", ".join(f"{{id: {loop}{number}, let: {{}}}}" for number in range(50)) for loop in "ab"]
    loops = [f"{{id: {loop}, repeat: 2, steps: [{steps}]}}" for loop, steps in zip("ab", inner, strict=True)]
    assert faults(spec(*loops)) == [("steps", "there are over 100 steps, with those in loops", "split it up")]


def test_every_fault_of_a_file_is_reported_at_once(faults):
    found = faults(spec(asks("b", "juge", "sees: [atack]"), command="review"))
    assert [marked for marked, _, _ in found] == ["review", "juge", "atack"]


def test_a_step_waits_for_what_it_reads_wherever_that_is_written(compiled):
    steps = compiled(spec(asks("b", "judge", "sees: [c]"), "{id: c, let: {x: attack.say}}"))["steps"]
    assert [(step["id"], step["needs"]) for step in steps] == [("attack", []), ("c", ["attack"]), ("b", ["c"])]


def test_a_step_waits_for_what_its_teammates_name_reads(compiled):
    seats = "{critic: {role: arbiter}, judge: {role: arbiter, teammate: '{seat}-{attack.say}'}}"
    assert compiled(spec(asks("b", "judge"), seats=seats))["steps"][1]["needs"] == ["attack"]


@pytest.mark.parametrize(("condition", "fewest"), [("", 3), (", when: attack.faults", 1)])
def test_the_fewest_calls_count_only_lists_that_are_sure_to_exist(compiled, condition, fewest):
    pick = f"{{id: b, ask: lead, goal: G, returns: {{names: {{list: text, min: 2}}}}{condition}}}"
    calls = compiled(spec(pick, asks("c", "judge", "for: n in b.names, max: 4")))["calls"]
    assert calls == {"fewest": fewest, "most": 5}


def test_a_whole_number_may_be_written_with_a_point(compiled):
    loop = compiled(spec("{id: b, repeat: 2.0, steps: [{id: c, let: {}}]}"))["steps"][1]
    assert repr(loop["repeat"]) == "2"
