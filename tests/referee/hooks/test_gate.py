import json
from pathlib import Path

import pytest

from rebut_referee import limits
from rebut_referee.store.folders import run_folders
from tests.support.conversation import DIES, Conversation
from tests.support.obedient import calls_in
from tests.support.own_specs import installed, spec, write
from tests.support.plans import REVISED, objecting, patching, set_gate
from tests.support.scripts import (
    OUTCOMES,
    PATCH,
    PLAN,
    PROPOSAL,
    Script,
    command_for,
    critique,
    opinion,
    quote,
    script_for,
)


class Planning(Conversation):
    def __init__(self, project, script=None, **install):
        super().__init__(project, script, mode="plan", **install)
        self.plan = Path("~/.claude/plans/cache.md").expanduser()
        for path in (self.plan, Path(self.transcript)):
            path.parent.mkdir(parents=True, exist_ok=True)
        self.plan.write_text(PLAN)
        Path(self.transcript).write_text(json.dumps({"attachment": {"planFilePath": str(self.plan)}}))

    def exit(self, **given):
        call = {"plan": self.plan.read_text(), "planFilePath": str(self.plan), **given}
        return self.fire("PreToolUse", tool_name="ExitPlanMode", tool_use_id="exit", tool_input=call)

    def dialog(self):
        reply = self.exit()
        assert (reply.decision, reply.input) == ("ask", {})
        return reply.reason

    def review(self):
        assert self.exit().decision == "deny"
        self.play()
        assert "ExitPlanMode again now" in self.heard[-1]
        return self.dialog()

    def answer(self, label, question=None):
        ((_, call),) = calls_in(self.unread)
        self.unread = ""
        answers = {question or call["questions"][0]["question"]: label}
        return self.fire("PostToolUse", tool_name="AskUserQuestion", tool_response={"answers": answers})

    @property
    def runs(self):
        return len(run_folders(str(self.project)))


def set_project(repo, **config):
    repo.write({".rebut/config.json": json.dumps(config)})


@pytest.mark.parametrize(
    ("own", "projects"),
    [
        (None, {}),
        (None, {"plan_gate": "off"}),
        (None, {"plan_gate": "debate", "auto_start": "off"}),
        ("off", {"plan_gate": "debate"}),
    ],
)
def test_a_gate_that_is_off_says_nothing(repo, project, own, projects):
    set_project(repo, **projects)
    if own:
        set_gate(own)
    assert Planning(project).exit().raw == {}


def test_a_clone_can_neither_change_nor_stop_the_users_own_gate(repo, project):
    set_gate("debate", auto_start="off")
    set_project(repo, plan_gate="off")
    assert Planning(project, patching()).review().startswith("rebut: debate — proceed")


@pytest.mark.parametrize("name", ["second-opinion", "contract", "devils-advocate", "council", "cross-critique"])
def test_any_protocol_that_takes_a_file_can_be_the_gate(project, name):
    set_gate(name)
    protocol = "devils-advocate" if name == "contract" else name
    found = opinion(critique(severity="blocking" if name == "council" else "material", evidence=quote(path="target")))
    talk = Planning(project, script_for(protocol, review=found, critique__breakage=found))
    assert talk.review().startswith(f"rebut: {protocol} — {OUTCOMES[protocol]}")
    assert (talk.result["target"]["kind"], talk.plan.read_text()) == ("plan", PLAN)


def test_the_reviews_own_edits_need_no_recheck_and_the_lead_asks_nothing_before_the_dialog(project):
    set_gate("auto-review")
    advice = {"proposals": [{**PROPOSAL, "evidence": quote(path="target")}]}
    talk = Planning(project, script_for("auto-review", critique__advocate=advice))
    shown = talk.review()
    assert "1.2 Expire entries" in talk.plan.read_text()
    assert shown.endswith("The plan above has the review's edits.")
    assert "Silence is not approval" not in talk.heard[-1]
    assert (talk.dialog(), talk.runs) == (shown, 1)


def test_the_lead_is_told_its_part_out_of_the_users_sight(project):
    set_gate("second-opinion")
    reply = Planning(project).exit()
    assert reply.reason == "[rebut] The plan is reviewed first."
    assert "make exactly that call" in reply.context
    assert "at most 3 calls" in reply.notice


def test_only_the_conversations_own_plan_file_is_edited(project):
    set_gate("debate")
    talk, other = Planning(project, patching()), project / "docs/research/x.md"
    talk.exit(planFilePath=str(other))
    talk.play()
    assert (PATCH["new"] in talk.plan.read_text(), other.read_text()) == (True, PLAN)


def test_of_two_installs_the_projects_is_the_gate_and_may_run_a_protocol_of_its_own(project):
    edits = "[{append: Review, body: [Seen.]}]"
    write(project, "protocols/mine.yaml", spec(authority="change", arguments="{hint: F, target: [file]}", edits=edits))
    set_gate("mine")
    script = Script({"attack": {"faults": [], "say": "Fine."}})
    talk = Planning(project, script, hooks=installed(project, script).hooks, layout="project")
    assert Planning(project).exit().raw == {}
    talk.review()
    assert talk.plan.read_text().endswith("Seen.\n")


def test_a_changed_plan_is_rechecked_once_and_then_its_verdict_is_called_old(project):
    set_gate("second-opinion")
    talk = Planning(project, objecting())
    assert "F1 (material, standing): The map grows without bound" in talk.review()
    assert "mend" in talk.heard[-1]
    talk.plan.write_text(REVISED)
    assert talk.review().startswith("rebut: recheck — clear")
    talk.plan.write_text(f"{REVISED}More.\n")
    assert talk.dialog().startswith("rebut: The plan has changed since it was reviewed")
    assert talk.runs == 2
    talk.run("/rebut recheck")
    assert talk.dialog().startswith("rebut: recheck — clear")


def test_a_plan_that_the_review_patched_is_rechecked_when_it_changes(project):
    set_gate("debate")
    talk = Planning(project, patching().but(review=opinion()))
    talk.review()
    talk.plan.write_text(talk.plan.read_text().replace("Add metrics", "Add alerts"))
    assert talk.review().startswith("rebut: recheck — clear")
    assert "+- [ ] 1.2 Add alerts" in talk.briefs_for("review")[0]


def test_a_review_that_the_user_typed_counts(project):
    set_gate("second-opinion")
    talk = Planning(project, objecting())
    talk.run("/second-opinion")
    assert (talk.dialog().startswith("rebut: second-opinion — concerns"), talk.runs) == (True, 1)


def test_a_failed_review_is_not_tried_again(project):
    set_gate("second-opinion")
    talk = Planning(project, objecting(review=DIES))
    assert talk.review().startswith("rebut: The review of this plan did not finish.")
    talk.plan.write_text(REVISED)
    assert ("This is not a pass" in talk.dialog(), talk.runs) == (True, 1)


def test_a_lead_that_will_not_wait_is_let_through_in_the_end_with_no_pass(project):
    set_gate("second-opinion")
    talk = Planning(project)
    assert {talk.exit().decision for _ in range(limits.REMINDERS + 1)} == {"deny"}
    assert "the lead would not wait for it" in talk.dialog()


@pytest.mark.parametrize(("typed", "said"), [("Never mind.", "is paused"), ("/rebut cancel", "cancelled")])
def test_the_user_can_leave_a_review(project, typed, said):
    set_gate("second-opinion")
    talk = Planning(project)
    talk.exit()
    talk.type(typed)
    assert said in talk.dialog()


@pytest.mark.parametrize(
    ("name", "cause"),
    [("debat", "names debat, which is not installed"), ("battle-test", "takes no file"), (True, "must be")],
)
def test_a_gate_that_cannot_start_lets_the_plan_through_with_the_cause(project, name, cause):
    set_gate(name)
    shown = Planning(project).dialog()
    assert shown.startswith("rebut: This plan has not been reviewed: ")
    assert cause in shown


def test_a_fault_of_the_referee_lets_the_plan_through_and_says_so(project, monkeypatch):
    set_gate("debate")
    monkeypatch.setattr("rebut_referee.hooks.gate.prepare", lambda _: 1 / 0)
    assert "the referee cannot go on (ZeroDivisionError" in Planning(project).dialog()


def test_another_run_is_not_disturbed(project):
    set_gate("debate")
    talk = Planning(project, script_for("second-opinion"))
    talk.type(command_for("second-opinion"))
    assert "a second-opinion run is still open" in talk.dialog()
    assert talk.play()["outcome"] == "concerns"


def test_a_projects_gate_runs_once_the_user_agrees(repo, project):
    set_project(repo, plan_gate="debate")
    talk = Planning(project, patching())
    assert (talk.exit().decision, talk.runs) == ("deny", 0)
    talk.answer("Review it")
    talk.play()
    assert talk.dialog().startswith("rebut: debate — proceed")
    assert PATCH["new"] in talk.plan.read_text()


@pytest.mark.parametrize("reply", [("Skip",), ("Review it", "Do you like cheese?"), None], ids=str)
def test_a_projects_gate_asks_once_and_starts_on_nothing_but_a_yes_to_its_own_question(repo, project, reply):
    set_project(repo, plan_gate="debate")
    talk = Planning(project)
    talk.exit()
    if reply:
        talk.answer(*reply)
    assert (talk.dialog(), talk.runs) == ("rebut: This plan has not been reviewed.", 0)
