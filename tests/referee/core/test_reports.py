import json

import pytest

from rebut_referee.core.replies import parse_report
from rebut_referee.errors import RefusalError
from tests.support.conversation import Conversation
from tests.support.scripts import PLAN, PLAN_PATH, command_for, critique, for_each, quote, script_for

INVENTED = {"critiques": [critique(evidence=quote("Entries live for ever"))]}


@pytest.mark.parametrize(
    "form",
    [
        "{}",
        "\ufeff{}\n",
        "```json\n{}\n```",
        "```\r\n{}\r\n```",
        "Here:\n\n{}\nThanks.",
        'It has {{"x": 1}} and {{"y"}}, so: {}',
        '<think>\n{{"a": 1}}</think>{}',
    ],
)
def test_a_report_may_be_bare_or_fenced(form):
    assert parse_report(form.format('{"a": "```\n"}'), ["a"]) == {"a": "```\n"}


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ("All is well.", "the reply holds no JSON object"),
        ('[\n{"a": 1}]', "the reply holds no JSON object"),
        ('{"a": 1}\n{"a": 2}', "the reply holds more than one JSON object"),
        ('{"a": 1, "a": 2}', "the reply is not valid JSON: an object has the same key twice"),
        ('{"a": ', "the reply is not valid JSON: Expecting value: line 1 column 7 (char 6)"),
        ('{"a":' * 21 + "1" + "}" * 21, "the reply is nested more than 20 deep"),
        ('{"a":' * 50_000 + "1" + "}" * 50_000, "the reply is nested more than 20 deep"),
        ("{}" + " " * 400_000, "the reply is longer than 400,000 characters"),
    ],
    ids=range(8),
)
def test_what_is_not_one_object_is_refused(reply, message):
    with pytest.raises(RefusalError) as caught:
        parse_report(reply, ["a"])
    assert caught.value.message == message


def debate(project, **replies):
    replies.setdefault("reply", for_each("responses", verdict="stalemate", argument="Test it."))
    talk = Conversation(project, script_for("debate", lens_review={"critiques": []}, **replies))
    result = talk.run(command_for("debate"))
    return result, [turn.text for turn in talk.script.turns if turn.step == "attack"]


def test_faults_go_back_to_their_author_by_place(project):
    faulty = {"critiques": [{**critique(severity="grave", evidence=quote("never there")), "failure": None}]}
    result, told = debate(project, attack=(faulty, {"critiques": [critique()]}))
    named = ' (in "The map grows without bound")'
    assert told[1].partition("[rebut] The report was not accepted:\n")[2].split("\n")[:3] == [
        (
            f"- critiques[0].evidence: {PLAN_PATH}: the quote is not in it; copy the words exactly, "
            f"with no ellipsis or line numbers{named}"
        ),
        f'- critiques[0].severity must be one of ["blocker", "major", "watch"]{named}',
        f"- critiques[0].failure is missing{named}",
    ]
    assert ([each["verified"] for each in result["findings"]], result["calls"][0]["repairs"]) == ([True], 1)


def test_a_report_still_unusable_after_two_repairs_makes_its_seat_missing(project):
    result, told = debate(project, attack="Looks fine.")
    assert (len(told), result["status"], result["missing"], result["clear"]) == (3, "incomplete", ["adversary"], False)


def test_a_quote_still_false_after_two_repairs_leaves_its_finding_unverified(project):
    result, told = debate(project, attack=INVENTED)
    assert (len(told), [each["disposition"] for each in result["findings"]]) == (3, ["unverified"])
    assert (result["clear"], result["findings"][0]["verified"]) == (False, False)
    assert (project / PLAN_PATH).read_text().startswith(PLAN)


def test_a_seat_cannot_vouch_for_or_number_its_own_finding(project):
    result, _ = debate(project, attack={"critiques": [{**INVENTED["critiques"][0], "verified": True, "id": "C9"}]})
    assert [(each["id"], each["disposition"]) for each in result["findings"]] == [("C1", "unverified")]


def test_a_source_that_code_cannot_check_counts_and_is_shown_as_unchecked(project):
    cited = {"source": "a calculation", "quote": "2 GB a day"}
    stalemate = for_each("responses", verdict="stalemate", argument="Measure it.")
    result, told = debate(project, attack={"critiques": [critique(evidence=cited)]}, defend=stalemate)
    (finding,) = result["findings"]
    assert (len(told), finding["disposition"], finding["evidence"]) == (
        1,
        "stalemate",
        [{**cited, "check": "unchecked"}],
    )


def test_the_target_cannot_pass_as_an_unchecked_source(project):
    dodge = {"critiques": [critique(evidence={"source": f"./{PLAN_PATH}", "quote": "Entries live for ever"})]}
    _, told = debate(project, attack=(dodge, {"critiques": []}))
    assert "- critiques[0].evidence: docs/research/x.md: the quote is not in it" in told[1]


def test_a_blocked_seat_is_missing_at_once(project):
    result, told = debate(project, attack=json.dumps({"blocked": "No\naccess.", "critiques": []}))
    reason = "adversary is missing (it reported being blocked: No access.)"
    assert (len(told), result["headline"]) == (1, f"incomplete: {reason}. This is not a pass.")


def test_a_list_whose_entries_cannot_be_told_apart_is_asked_for_whole(project):
    """A seat that sent only the entry that it had mended would lose the others."""
    sound = script_for("auto-review").replies["rewrite"]
    faulty = {**sound, "sections": [*sound["sections"], {"heading": "Open risks"}]}
    talk = Conversation(project, script_for("auto-review", rewrite=(faulty, sound)))
    talk.run(command_for("auto-review"))
    request = talk.script.turns[-1].text.rpartition("[rebut] The report was not accepted:\n")[2]
    assert request.splitlines()[:2] == [
        "- sections[1].body is missing",
        '- Send all of "sections" again, with its sound parts too.',
    ]


def test_a_count_in_place_of_the_findings_is_no_finding_and_no_report(project):
    mended, _ = debate(project, attack=({"critiques": 1}, {"critiques": [critique()]}))
    assert [each["title"] for each in mended["findings"] if each["step"] == "attack"] == [critique()["title"]]
    assert debate(project, attack={"critiques": 1})[0]["missing"] == ["adversary"]
    assert debate(project, attack=({"critiques": 1}, {}))[0]["missing"] == ["adversary"]
