import json

import pytest

EVENTS = {
    "change.created": "proposal",
    "artifact.added": "authoring ref",
    "artifact.revised": "authoring ref input output",
    "mode.chosen": "apply mode input",
    "task.start": "apply ref",
    "task.complete": "apply ref mode input output",
    "task.blocked": "apply ref input output",
    "verifier.result": "apply ref note input output",
    "decision": "any input output",
    "handoff": "any input output",
    "archive": "archive",
    "skill.invoked": "any name",
    "agent.spawned": "any count kind",
    "context.compacted": "any",
    "turn.start": "any input",
    "turn.end": "any output",
}
VALUES = {"mode": "team", "note": "pass", "count": "2"}


def test_the_vocabulary_has_the_events_that_existing_journals_use(vocabulary):
    assert list(vocabulary["events"]) == list(EVENTS)


@pytest.mark.parametrize("event", EVENTS)
def test_an_event_has_its_phase_and_needs_exactly_its_fields(run, journal, event):
    phase, *required = EVENTS[event].split()
    pairs = {name: f"{name}={VALUES.get(name, 'x')}" for name in required}
    for left_out in required:
        result = run("auth", event, *(pair for name, pair in pairs.items() if name != left_out))
        assert (result.status, result.err.splitlines()[0]) == (2, f"error: {event} needs {left_out}")
    assert run("auth", event, *pairs.values()) == (0, f"appended {event} -> openspec/changes/auth/journal.jsonl\n", "")
    assert json.loads(journal.read_bytes())["phase"] == phase


def test_a_line_is_compact_ordered_and_unescaped(run, journal):
    pairs = "z=1 output=日本 input=a=b count=03 kind=k name=n actor=me note=fail mode=team ref=1.1 a=2 phase=late"
    result = run("auth", "decision", *pairs.split(), "--json")
    line = (
        '{"ts":"2026-01-02T03:04:05Z","phase":"late","event":"decision","ref":"1.1","mode":"team","note":"fail",'
        '"actor":"me","name":"n","kind":"k","count":3,"input":"a=b","output":"日本","z":"1","a":"2"}\n'
    )
    assert result == (0, line, "")
    assert journal.read_bytes() == line.encode()


@pytest.mark.parametrize(
    ("given", "flags", "written"),
    [
        (" a\nb\r\nc\rd\u2028e \n", [], "a b c d e"),
        ("😀" * 200 + "\n", [], "😀" * 200),
        ("😀" * 200, ["--allow-truncate"], "😀" * 200),
        ("😀" * 201, ["--allow-truncate"], "😀" * 199 + "…"),
    ],
    ids=["breaks", "full", "full-uncut", "cut"],
)
def test_text_is_one_trimmed_line_of_200_code_points(run, journal, given, flags, written):
    run("auth", "turn.start", f"input={given}", *flags)
    assert json.loads(journal.read_bytes())["input"] == written


def test_an_empty_optional_field_is_left_out(run):
    line = '{"ts":"2026-01-02T03:04:05Z","phase":"archive","event":"archive"}\n'
    assert run("auth", "archive", "ref=", "phase=", "--json").out == line


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["task.begin"], 'unknown event "task.begin"'),
        (["archive", "ts=2001-01-01T00:00:00Z"], "ts and event cannot be given as fields"),
        (["archive", "event=decision"], "ts and event cannot be given as fields"),
        (["task.start", "ref="], "task.start needs ref"),
        (["decision", "input= \n", "output=\t"], "decision needs input, output"),
        (["mode.chosen", "input=x", "mode=solo"], 'mode is "solo", not one of direct, team'),
        (["archive", "note=PASS"], 'note is "PASS", not one of pass, concerns, fail'),
        *(
            (["archive", f"count={count}"], f'count is "{count}", not a whole number of at most 9 digits')
            for count in ("nope", "-1", "1.5", "1_0", "²", "1234567890")
        ),
        (["turn.end", "output=" + "x" * 201], "output has 201 characters, over the limit of 200"),
        (["task.start", "ref=" + "x" * 100_000], "the line would take 100,076 bytes, over the limit of 100,000"),
        (["task.start", "ref=caf\udce9"], "a field is not valid UTF-8"),
    ],
)
def test_a_bad_entry_exits_2_and_writes_nothing(run, journal, arguments, message):
    status, out, err = run("auth", *arguments)
    assert (status, out, err.splitlines()[0]) == (2, "", f"error: {message}")
    assert not journal.exists()


def test_a_misspelt_event_gets_the_likely_one(run):
    assert run("auth", "desicion").err == 'error: unknown event "desicion"\nhint: did you mean "decision"?\n'
