"""What looks like a ground for settling a finding, or like a finished review, and is none."""

import pytest

from tests.support.bare_specs import REVIEW, bare, conversation, played, ruling
from tests.support.follow_ups import follow, ruled
from tests.support.own_specs import installed, write
from tests.support.protocols import INVENTED, calls, dispositions, play, read, turns, verdict
from tests.support.scripts import (
    ACCEPTED,
    CHANGE,
    PATCH,
    PLAN_PATH,
    PROPOSAL,
    critique,
    for_each,
    opinion,
    quote,
    script_for,
    synthesis,
)

BLOCKER = critique(severity="blocking")
GUARD = quote("if not user.is_admin:", 2, "wipe.py")
UNGUARDED = critique("Anyone can wipe it", "blocking", quote("db.drop_all()", 2, "wipe.py"))


@pytest.fixture
def unguarded(repo):
    repo.commit({"wipe.py": "def wipe(user, db):\n    if not user.is_admin:\n        return\n    db.drop_all()\n"})
    repo.write({"wipe.py": "def wipe(user, db):\n    db.drop_all()\n"})
    return repo.root


@pytest.mark.parametrize("version", [1, 2])
def test_a_line_that_the_change_removed_refutes_nothing(unguarded, version):
    override = f"version: {version}\nname: second-opinion\nextends: second-opinion\nshow: [Mine.]\n"
    write(unguarded, "protocols/second-opinion.yaml", override)
    refuted = for_each("refutations", verdict="refuted", argument="It checks.", evidence=GUARD)
    talk = installed(unguarded, script_for("second-opinion", review=opinion(UNGUARDED), refute=refuted))
    talk.run("/second-opinion --diff wipe.py --rules checkout")
    assert (verdict(talk), talk.result["findings"][0]["open"]) == (("blocked", False), True)
    assert ("F1 is not refuted: refuter quoted only lines that were removed." in talk.result["notes"]) is (version == 2)


def test_a_line_that_the_change_removed_can_lower_a_severity(unguarded):
    older = for_each("refutations", verdict="standing", argument="It was so.", severity="advisory", evidence=GUARD)
    talk = play(unguarded, "second-opinion", "/second-opinion --diff", review=opinion(UNGUARDED), refute=older)
    assert (verdict(talk), dispositions(talk)) == (("clear", True), {"F1": "advisory"})


@pytest.mark.parametrize("order", [1, -1])
def test_half_a_fix_is_no_patch(project, order):
    misfit = {"old": "We keep sessions in a single map.", "new": "We keep sessions on disk."}
    patches = [{"id": "F1", "patch": patch} for patch in (misfit, PATCH)[::order]]
    talk = play(project, "council", f"/council {PLAN_PATH} --mode change", write={"patches": patches})
    assert (verdict(talk), dispositions(talk)) == (("blocked", False), {"F1": "accepted"})


def test_the_referees_own_appended_reviews_fix_nothing(project):
    later, nothing = for_each("responses", verdict="concede-future", argument="Later."), {"critiques": []}
    play(project, "debate", attack={"critiques": [critique()]}, lens_review=nothing, defend=later)
    play(project, "debate", attack=nothing, lens_review=nothing)
    talk = follow(project, recheck=ruled("fixed", evidence=ACCEPTED))
    assert (talk.result["clear"], dispositions(talk)) == (False, {"C1": "future"})


def test_a_finding_of_this_run_is_not_fixed_while_nothing_was_written(project):
    fixed = for_each("rows", verdict="fixed", evidence=quote())
    talk = played(project, bare(ruling("{fixed: fixed, open: open}")), fixed, findings=[BLOCKER])
    assert (verdict(talk), talk.result["notes"]) == (("blocked", False), ["F1 is not fixed: nothing has changed."])


def test_it_can_be_once_a_seat_has_written(repo):
    def mend(_turn):
        repo.write({PLAN_PATH: "Entries expire after a day.\n"})
        return {"done": True}

    writing = "{id: mend, seat: writer, examines: f in findings, goal: M, writes: target.paths, returns: {done: flag}}"
    seats = "{critic: {role: devils-advocate}, judge: {role: arbiter}, writer: {role: implementer}}"
    text = bare(
        writing,
        ruling("{fixed: fixed}").replace("sees: [target], ", ""),
        authority="change",
        builds="true",
        seats=seats,
    )
    fixed = for_each("rows", verdict="fixed", evidence=quote("return a - b", 2, "calc.py"))
    talk = conversation(repo.root, text, review={"findings": [BLOCKER]}, mend=mend, rule=fixed)
    assert dispositions(talk) == {"F1": "fixed"}


def test_a_quote_that_confirmed_a_finding_is_no_ground_for_dropping_it(project):
    triage = (
        "{id: triage, ask: lead, goal: T, sees: [findings], returns: {rows: {one_per: findings, of: {drop: flag}}}}"
    )
    dropping = "[{for: f in findings, disposition: {rejected: 'find(triage.rows, f.id).drop'}}]"
    talk = conversation(
        project,
        bare(ruling("{real: confirmed}"), triage, findings=dropping),
        review={"findings": [BLOCKER]},
        rule=for_each("rows", verdict="real", evidence=quote()),
        triage=for_each("rows", drop=True),
    )
    assert (verdict(talk), dispositions(talk)) == (("blocked", False), {"F1": "confirmed"})


def test_an_overrides_own_dispositions_erase_none_that_they_do_not_replace(project):
    more = "findings: [{for: p in findings, disposition: {security: 'p.title == \"Leak\"'}}]"
    write(project, "protocols/auto-review.yaml", f"version: 2\nname: auto-review\nextends: auto-review\n{more}\n")
    proposals = [{**PROPOSAL, "contradicts": "No new services"}, {**PROPOSAL, "title": "Leak"}]
    talk = installed(project, script_for("auto-review", critique__advocate={"proposals": proposals}))
    talk.run(f"/auto-review {PLAN_PATH}")
    assert (verdict(talk), dispositions(talk)) == (("overrides", False), {"AR1": "override", "AR2": "security"})


def test_two_points_of_a_loop_are_not_one_for_having_one_title(project):
    rule = ruling("{refuted: refuted, stands: null}", "f in findings if f.round == len(each.rounds) + 1")
    loop = f"{{id: each, for: 'part in [1, 2]', max: 2, repeat: 1, steps: [{REVIEW}, {rule}]}}"
    other = {**critique(severity="material", evidence=ACCEPTED), "failure": "A deploy signs all out."}
    talk = conversation(
        project,
        bare(first=loop),
        review=({"findings": [BLOCKER]}, {"findings": [other]}),
        rule=(for_each("rows", verdict="stands"), for_each("rows", verdict="refuted", evidence=ACCEPTED)),
    )
    assert dispositions(talk) == {"F1": "open", "F2": "refuted"}


@pytest.mark.parametrize("why", [{"reason": "No access."}, ["No access."]])
def test_a_seat_is_blocked_in_whatever_form_it_says_so(project, why):
    result = play(project, "second-opinion", review={"findings": [], "blocked": why}).result
    assert (result["status"], "No access." in result["headline"]) == ("incomplete", True)


@pytest.mark.parametrize("reply", ["I found a blocker.", {"issues": [BLOCKER]}], ids=["prose", "another name"])
def test_an_optional_list_is_not_empty_for_being_unreadable(project, reply):
    talk = conversation(project, bare().replace("ids: F", "ids: F, optional: true"), review=reply)
    assert (talk.result["status"], len(turns(talk, "review"))) == ("incomplete", 3)


def test_a_repair_that_holds_only_the_mended_quote_keeps_the_rest(project):
    first = opinion({**BLOCKER, "evidence": INVENTED, "fix": "Expire them."})
    talk = play(
        project, "second-opinion", review=(first, {"findings": [{"title": BLOCKER["title"], "evidence": quote()}]})
    )
    [finding] = talk.result["findings"]
    kept = [finding[name] for name in ("severity", "failure", "fix", "verified")]
    assert (kept, len(turns(talk, "review"))) == (["blocking", BLOCKER["failure"], "Expire them.", True], 2)


def test_a_battle_test_writes_up_what_it_took_over_from_another_review(project):
    documents = " ".join(play(project, "battle-test", attack={"critiques": []}).result["target"]["paths"])
    finding = critique(severity="blocking", evidence=quote(path=f"{CHANGE}/proposal.md"))
    play(project, "second-opinion", f"/second-opinion {documents}", review=opinion(finding))
    play(project, "battle-test", attack={"critiques": []})
    assert "### F1 (blocking, standing): The map grows without bound" in read(project, f"{CHANGE}/battle-test.md")


@pytest.mark.parametrize("word", ["N/A", "None.", "no", "false"])
def test_an_optional_field_that_says_nothing_is_absent(project, word):
    assert "boundary/boundary-verifier" in calls(
        play(project, "devils-advocate", synthesis=synthesis(no_boundary=word))
    )
    talk = play(project, "auto-review", critique__advocate={"proposals": [{**PROPOSAL, "contradicts": word}]})
    assert verdict(talk) == ("human-review", True)
