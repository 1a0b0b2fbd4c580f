import pytest

from tests.support.conversation import Conversation
from tests.support.follow_ups import displayed
from tests.support.protocols import calls, dispositions, play, read, refusal, rows, today, turns, verdict
from tests.support.scripts import CHANGE, critique, for_each, quote

REPORT, DESIGN = f"{CHANGE}/battle-test.md", f"{CHANGE}/design.md"
LOCK = quote("One lock guards the whole map.", 3, DESIGN)
ATTACK = {"critiques": [critique("One lock is slow", "major", LOCK), critique("No shards", "watch", LOCK)]}
CONCEDED = rows(
    "responses",
    C1={"verdict": "concede-patch", "argument": "True.", "patch": {"old": "One lock guards", "new": "Stripes guard"}},
    C2={"verdict": "concede-future", "argument": "When it grows."},
)


def test_there_is_one_rebuttal_and_no_lens(project):
    talk = play(project, "battle-test")
    assert calls(talk) == ["attack/adversary", "defend/defender", "rebut/adversary+"]
    assert (dispositions(talk), verdict(talk)) == ({"C1": "surviving", "C2": "defended"}, ("rework", False))
    assert "Verdict: **Rework**\n\n## Surviving critiques\n\n### C1 (blocker, surviving)" in read(project, REPORT)


def test_it_writes_only_its_report_and_patches_wait_for_apply(repo, project):
    talk = play(project, "battle-test", attack=ATTACK, defend=CONCEDED)
    assert verdict(talk) == ("patch-first", False)
    assert repo.git("status", "--short").split("\n") == [f"?? {REPORT}", f"?? {CHANGE}/journal.jsonl"]
    usual = ("A month of sign-ins exhausts memory.", f"> One lock guards the whole map. — {DESIGN}")
    points = "- **Falsifier:** Soak it.\n- **The defender's last word:** "
    assert read(project, REPORT).split("\n\n")[:-1] == [
        f"# Battle test: add-cache — {today()}",
        "Verdict: **Patch first**",
        *("## Surviving critiques", "None."),
        *("## Conceded patches", "### C1 (major, pending): One lock is slow", *usual),
        f"{points}True.\n- **The adversary's last word:** It mends it.",
        *(f"The patch to {DESIGN}:", "```diff\n-One lock guards\n+Stripes guard\n```"),
        *("## Future work", "### C2 (watch, future): No shards", *usual, f"{points}When it grows."),
        *("## Recommendation", "Settle the open points before you build."),
        "The conceded patches that hold wait for `/rebut apply`.",
    ]
    talk.type("/rebut apply")
    assert read(project, DESIGN) == "# Design\n\nStripes guard the whole map.\n"
    talk.type("/rebut undo")
    assert repo.git("status", "--short") == f"?? {CHANGE}/journal.jsonl"


def test_a_second_report_replaces_the_first_until_it_is_undone(project):
    play(project, "battle-test")
    first = read(project, REPORT)
    displayed(project, "/rebut dismiss C1 We accept it.")
    talk = play(project, "battle-test", attack={"critiques": []})
    assert verdict(talk) == ("proceed", True)
    assert "Verdict: **Proceed**" in read(project, REPORT)
    talk.type("/rebut undo")
    assert read(project, REPORT) == first


def test_the_specs_are_context_to_quote_but_not_to_patch(repo, project):
    repo.write({f"{CHANGE}/specs/cache/spec.md": "The cache SHALL be bounded.\n"})
    defend = for_each("responses", verdict="concede-patch", argument="So.", patch={"old": "SHALL be", "new": "MAY be"})
    evidence = quote("SHALL be bounded", 1, f"{CHANGE}/specs/cache/spec.md")
    talk = play(project, "battle-test", attack={"critiques": [critique(evidence=evidence)]}, defend=defend)
    assert f"## Context: {CHANGE}/specs/cache/spec.md\n1| The cache SHALL be bounded." in talk.briefs[0]
    assert (dispositions(talk), [edit["path"] for edit in talk.result["edits"]]) == ({"C1": "pending"}, [REPORT])


def test_ten_critiques_are_asked_for_and_an_eleventh_is_not_lost(project):
    talk = play(project, "battle-test", attack={"critiques": ATTACK["critiques"][:1] * 11})
    assert ("at most 10" in turns(talk, "attack")[0], len(dispositions(talk))) == (True, 11)


@pytest.mark.parametrize(("tasks", "warned"), [("- [ ] 1.1 A\n", False), ("- [X] 1.1 A\r\n", True), (None, False)])
def test_ticked_tasks_bring_a_warning_before_any_call(repo, project, tasks, warned):
    repo.write({f"{CHANGE}/tasks.md": tasks})
    assert ("already ticked" in Conversation(project).type("/battle-test add-cache").notice) is warned


@pytest.mark.parametrize("before", ["# Battle test", "## Recommendation", None])
def test_notes_in_the_report_outlive_a_second_run(repo, project, before):
    play(project, "battle-test")
    first, note = read(project, REPORT), "We accept C1 until March.\n\n"
    repo.write({REPORT: first.replace(before, note + before) if before else first + note})
    displayed(project, "/rebut dismiss C1 We accept it.")
    play(project, "battle-test", attack={"critiques": []})
    assert (read(project, REPORT).count(note), read(project, REPORT).count("Verdict: **Proceed**")) == (1, 1)


def test_a_change_with_no_design_is_reviewed(repo, project):
    repo.write({DESIGN: None})
    talk = play(project, "battle-test")
    assert (talk.result["target"]["paths"], verdict(talk)) == ([f"{CHANGE}/proposal.md"], ("rework", False))


def test_a_change_with_no_document_is_refused(repo, project):
    repo.write({DESIGN: None, f"{CHANGE}/proposal.md": None})
    assert "the change add-cache has no planning document yet" in refusal(project, "/battle-test add-cache")


@pytest.mark.parametrize("name", [CHANGE, f"{CHANGE}/", f"@{CHANGE}/design.md"])
def test_a_change_may_be_named_by_its_path(project, name):
    assert play(project, "battle-test", f"/battle-test {name}").result["target"]["label"] == "add-cache"


def test_with_no_name_the_changes_are_listed(repo, project):
    repo.write({"openspec/changes/auth/proposal.md": "A", "openspec/changes/archive/old/proposal.md": "B"})
    assert "(the active changes are: add-cache, auth)" in Conversation(project).type("/battle-test").context
