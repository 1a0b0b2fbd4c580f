import json
import re

import pytest
from jsonschema import Draft202012Validator
from sarif_pydantic import Sarif

from rebut.reports.formats import FORMATS, render
from rebut_referee.core.summary import summary
from tests.support import results
from tests.support.builds import agreed, dev_loop, spikes
from tests.support.conversation import Conversation
from tests.support.headless import shell
from tests.support.results import SCHEMA, Page, faults_against_the_schema, on_github, review
from tests.support.scripts import ACCEPTED, OUTCOMES, PLAN, PLAN_PATH, command_for, for_each, opinion, quote, script_for
from tests.support.shared import ROOT

BUILDS = {"dev-loop": lambda repo: dev_loop(repo).play(), "spikes": lambda repo: agreed(spikes(repo)).result}
HOSTILE = (
    '</details><script>alert(1)</script> <img src=x onerror="y"> \x1b[2J\x9b\u202e\r'
    " ![i](https://x.example/i.png) [l](https://x.example) www.x.example @someone #12 **bold** ``` |\n# Heading\n```"
)


def seen(result, form):
    """What a reader of the format sees."""
    report = render(result, form)
    readers = {"html": Page, "markdown": on_github}
    return readers[form](report).text().strip() if form in readers else report


@pytest.fixture
def hostile(repo):
    """Hostile words in the target, and so in a quote, its context and a diff, and in all that a seat writes."""
    repo.write({PLAN_PATH: f"{PLAN}\n{HOSTILE}\n", ".rebut/config.json": '{"edit_roots": []}'})
    evidence = [quote(HOSTILE, 16), {"source": HOSTILE, "quote": HOSTILE}]
    finding = dict.fromkeys(("title", "failure", "falsifier"), HOSTILE) | {"severity": "blocker", "evidence": evidence}
    patch = {"old": "Entries never expire", "new": HOSTILE}
    result = review(
        repo.root,
        lens={"lens": "operability", "why": HOSTILE},
        attack={"critiques": [finding], "coverage_gaps": [HOSTILE]},
        defend=for_each("responses", verdict="concede-patch", argument=HOSTILE, patch=patch),
    )
    assert [each["check"] for each in result["findings"][0]["evidence"]] == ["verified", "unchecked"]
    result["sections"].append({"heading": "Table", "columns": ["A", "B"], "rows": [[HOSTILE, HOSTILE]]})
    return result


def test_the_schema_is_valid():
    Draft202012Validator.check_schema(SCHEMA)


@pytest.mark.parametrize("protocol", sorted(path.stem for path in (ROOT / "hooks/protocols").glob("*.json")))
def test_every_protocol_fits_the_schema_and_leads_with_its_verdict(repo, protocol):
    result = BUILDS[protocol](repo) if protocol in BUILDS else review(repo.root, protocol)
    outcome = {**OUTCOMES, "dev-loop": "pass", "spikes": "proceed"}[protocol]
    assert faults_against_the_schema(json.loads(render(result, "json"))) == []
    assert render(result, "text").startswith(f"{outcome}: ")
    assert render(result, "markdown").startswith(f"## {'Clear' if result['clear'] else 'Needs attention'}: {outcome}\n")
    assert seen(result, "html").startswith(outcome)
    assert Sarif.model_validate_json(render(result, "sarif")).runs[0].properties["outcome"] == outcome


def test_a_run_from_the_shell_fits_the_schema_too(home, project):
    with shell(home, project, script_for("debate")) as user:
        result = user.result("debate", PLAN_PATH, "--seat-command", user.relay, status=1)
    assert faults_against_the_schema(result) == []


def test_the_schema_refuses_an_unfinished_run_that_claims_to_be_clear(project):
    result = results.unfinished_debate(project)
    assert faults_against_the_schema(result) == []
    assert faults_against_the_schema(result | {"clear": True}) == ["$.clear: False was expected"]


@pytest.mark.parametrize("form", FORMATS)
def test_an_incomplete_run_says_first_that_it_is_not_a_pass(project, form):
    top = seen(results.unfinished_debate(project), form)[:700]
    assert "defender is missing (it ended without a report). This is not a pass." in top


def test_a_run_that_is_open_or_cancelled_is_not_a_pass_either(project):
    conversation = Conversation(project, script_for("debate"))
    conversation.type(command_for("debate"))
    running = conversation.play(until="CALL Agent")
    conversation.obey()
    conversation.type("/rebut cancel")
    for result, status in [(running, "running"), (conversation.result, "cancelled")]:
        assert faults_against_the_schema(result) == []
        assert render(result, "markdown").startswith(f"## Not a pass: {status}\n")
        assert seen(result, "html").split()[:4] == [status, "Not", "a", "pass"]
        assert render(result, "text").splitlines()[1] == f"  Not a pass · debate of {PLAN_PATH}"
        assert json.loads(render(result, "sarif"))["runs"][0]["results"][0]["ruleId"] == "debate/incomplete"


@pytest.mark.parametrize("form", ["text", "markdown", "sarif", "html"])
def test_quotes_that_failed_or_could_not_be_checked_are_marked(project, form):
    report = seen(results.unfinished_debate(project), form)
    assert len(re.findall(r"x\.md:4\s+\(?quote not found", report)) == 1
    assert len(re.findall(r"s manual\s+\(?unchecked", report)) == 1


@pytest.mark.parametrize("form", FORMATS)
def test_a_kept_diff_is_shown(repo, form):
    report = seen(results.kept_debate(repo), form)
    assert "-Entries never expire, since memory is cheap." in report
    assert "+Entries expire after a day." in report
    assert "is outside edit_roots" in report


@pytest.mark.parametrize("form", ["text", "markdown", "sarif", "html"])
def test_each_seats_model_is_stated_once(project, form):
    assert re.findall("opus|sonnet|unknown", seen(review(project), form)) == ["opus", "sonnet", "opus"]


@pytest.mark.parametrize("form", ["text", "markdown", "sarif", "html"])
def test_a_rerun_says_what_is_new_and_that_its_target_changed_meanwhile(repo, form):
    def editing_meanwhile(_turn):
        repo.write({PLAN_PATH: PLAN + "More.\n"})
        return opinion(results.blocker("Signs out", ACCEPTED))

    first = results.second_opinion(repo.root, results.blocker())
    report = seen(results.second_opinion(repo.root, review=editing_meanwhile), form)
    assert f"Since run {first['run']}: 1 new, 1 still open, 0 fixed." in report
    assert f"Changed during the run: {PLAN_PATH}." in report


def test_no_format_carries_a_terminal_escape(hostile):
    for report in [summary(hostile), *(render(hostile, form) for form in FORMATS)]:
        assert "alert(1)" in report
        assert report.replace("\n", "").isprintable()


def test_a_seats_words_never_start_a_line_of_the_text_report(hostile):
    assert [line.split()[0] for line in render(hostile, "text").splitlines() if line[:1].strip()] == [
        *("patch-first:", "Open", "Advisory", "Table", "Edits", "Coverage", "Notes", "Run", "Next")
    ]


def test_hostile_words_stay_text_on_the_page(hostile):
    page = Page(render(hostile, "html"))
    assert not page.tags & {"script", "img", "link", "iframe", "strong"}
    attributes = {name for _, attributes in page.elements for name in attributes}
    assert not {name for name in attributes if name.startswith("on") or name == "src"}
    assert [attributes["href"] for _, attributes in page.elements if "href" in attributes] == []
    assert '</details><script>alert(1)</script> <img src=x onerror="y">' in page.text(within="mark")


def test_hostile_words_stay_text_on_github(hostile):
    page = on_github(render(hostile, "markdown"))
    assert not page.tags & {"script", "img", "a", "h1"}
    assert [tag for tag, _ in page.elements if tag in ("details", "td")] == ["td", "td", "details"]
    assert not re.search("@|#12|x\\.example", page.text(outside=["code"]))
    assert "bold" not in page.text(within="strong")
    assert '</details><script>alert(1)</script> <img src=x onerror="y">' in page.text(within="h3")


def test_hostile_words_make_no_link_in_sarif_and_come_back_whole_from_json(hostile):
    message = Sarif.model_validate_json(render(hostile, "sarif")).runs[0].results[1].message.text
    assert r"\[l\](https://x.example)" in message
    assert json.loads(render(hostile, "json"))["findings"][0]["title"] == HOSTILE
