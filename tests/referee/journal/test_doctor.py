import json

import pytest

PATH = "openspec/changes/auth/journal.jsonl"
GOOD = {"event": "archive"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"{broken", "not valid JSON"),
        (b'{"a":1}{"a":2}', "not valid JSON"),
        (b'{"a":NaN}', "not valid JSON"),
        (b'{"a":1e999}', "not valid JSON"),
        (b'{"a":1}\r{"a":2}', "lines end in CR, not LF"),
        (b"[1]", "not a JSON object"),
        (b"null", "not a JSON object"),
        (b'{"ts":"2026-01-02T03:04:05Z","event":"archive","ref":"caf\xe9"}', "not UTF-8"),
        ("{}".encode("utf-16-le"), "not UTF-8"),
        pytest.param(b'{"a":' + b"[" * 50 + b"]" * 50 + b"}", "nested more than 50 deep", id="deep"),
        pytest.param(b"[" * 100_000, "nested more than 50 deep", id="deeper"),
        pytest.param({**GOOD, "ref": "x" * 100_000}, "longer than 100,000 bytes", id="long"),
        ({}, "no event"),
        ({"event": "review\x1b\x9b"}, 'unknown event "review\\u001b\\u009b"'),
        ({"event": ["archive"]}, 'unknown event ["archive"]'),
        ({"event": "decision", "input": " "}, "decision needs input, output"),
        ({"event": "mode.chosen", "input": "x", "mode": ["team"]}, 'mode is ["team"], not one of direct, team'),
        (
            {"event": "agent.spawned", "kind": "k", "count": True},
            "count is true, not a whole number of at most 9 digits",
        ),
        ({**GOOD, "ts": None}, "no ts"),
        ({**GOOD, "ts": "2026-02-30T00:00:00Z"}, 'ts is "2026-02-30T00:00:00Z", not YYYY-MM-DDTHH:MM:SSZ'),
    ],
)
def test_an_error_is_placed_and_exits_2(run, write, line, message):
    write(GOOD, line, GOOD)
    assert run("auth", "doctor") == (2, f"{PATH}:2: error: {message}\nFAIL {PATH}: 3 lines, 1 error, 0 warnings\n", "")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b" \r", "blank line"),
        ({**GOOD, "output": "x" * 5000}, "output has 5000 characters, over the limit of 200"),
        ({**GOOD, "ts": "2026-01-02T04:04:04+01:00"}, "ts is earlier than the entry before"),
        ({**GOOD, "ts": "2026-01-02T08:34:04+0530"}, "ts is earlier than the entry before"),
        ({"event": "turn.start", "input": "x"}, "unbalanced turns: 2 started, 0 ended"),
    ],
)
def test_a_warning_is_placed_and_exits_0(run, write, line, message):
    write({"event": "turn.start", "input": "x"}, line)
    assert run("auth", "doctor") == (0, f"{PATH}:2: warning: {message}\nOK {PATH}: 2 lines, 0 errors, 1 warning\n", "")


def test_what_other_writers_leave_is_accepted(run, write):
    write(
        b'\xef\xbb\xbf{"ts":"2026-01-02T03:04:05.25Z","event":"archive"}\r',
        {"event": "agent.spawned", "kind": "k", "count": "2", "phase": "qa", "files": [["a"]] * 60},
        {"event": "artifact.added", "ref": ["a.md", "b.md"], "note": "free text, as this event has no verdict"},
    )
    assert run("auth", "doctor") == (0, f"OK {PATH}: 3 lines, 0 errors, 0 warnings\n", "")


def test_problems_past_a_hundred_are_only_counted_and_warnings_hide_no_error(run, write):
    write(*[b""] * 150, b"?")
    assert run("auth", "doctor").out.splitlines()[100:] == [
        f"{PATH}:151: error: not valid JSON",
        "… and 50 more",
        f"FAIL {PATH}: 151 lines, 1 error, 150 warnings",
    ]


def test_the_json_report_has_the_same_facts_and_status(run, write):
    write({"event": "turn.end"})
    result = run("auth", "doctor", "--json")
    assert result.status == 2
    assert json.loads(result.out) == {
        "lines": 1,
        "errors": 1,
        "warnings": 1,
        "problems": [
            {"line": 1, "severity": "error", "message": "turn.end needs output"},
            {"line": 1, "severity": "warning", "message": "unbalanced turns: 0 started, 1 ended"},
        ],
    }
