import pytest

from tests.support.conversation import DIES
from tests.support.protocols import (
    INVENTED,
    calls,
    dispositions,
    install_skill,
    play,
    read,
    rows,
    shown,
    turns,
    verdict,
)
from tests.support.scripts import (
    ACCEPTED,
    ADVICE,
    CASE,
    PATCH,
    PLAN,
    PLAN_PATH,
    SEATING,
    STANDING,
    critique,
    for_each,
    opinion,
    quote,
)

INTENT, BREAKAGE, OPTIONS = SEATING
PATCHED = PLAN.replace(PATCH["old"], PATCH["new"])


def council(project, arguments=PLAN_PATH, **replies):
    return play(project, "council", f"/council {arguments}", **replies)


def raising(*severities):
    return opinion(*(critique(severity=severity) for severity in severities))


def ruling(**by_id):
    """A ruling that is an id merges into that finding."""
    made = {
        name: {"ruling": "merge", "into": word} if word[0] == "F" else {"ruling": word} for name, word in by_id.items()
    }
    return {**rows("rulings", **{name: {**row, "reason": "I checked."} for name, row in made.items()}), **ADVICE}


def refuting(evidence):
    return for_each("refutations", verdict="refuted", argument="It restarts daily.", evidence=evidence)


def overruling(word, evidence):
    return rows("overrules", F1={"ruling": word, "reason": "The plan says so.", "evidence": evidence})


@pytest.mark.parametrize(
    ("severity", "ruled", "refute", "disposition", "expected"),
    [
        ("blocking", "accept", STANDING, "accepted", ("blocked", False)),
        ("blocking", "accept", refuting(ACCEPTED), "refuted", ("clear", True)),
        ("blocking", "accept", refuting(INVENTED), "accepted", ("blocked", False)),
        ("blocking", "unresolved", STANDING, "unresolved", ("blocked", False)),
        ("blocking", "reject", None, "rejected", ("clear", True)),
        ("material", "accept", None, "accepted", ("concerns", False)),
        ("material", "unresolved", STANDING, "unresolved", ("concerns", False)),
        ("material", "unresolved", refuting(ACCEPTED), "refuted", ("clear", True)),
    ],
)
def test_a_finding_of_one_critic_alone_is_ruled_on_and_kept(project, severity, ruled, refute, disposition, expected):
    talk = council(project, critique__breakage=raising(severity), arbitrate=ruling(F1=ruled), refute=refute)
    assert (dispositions(talk), verdict(talk)) == ({"F1": disposition}, expected)
    assert ("refute/refuter" in calls(talk)) is bool(refute)


def test_an_arbiter_that_leaves_out_a_finding_is_sent_back(project):
    talk = council(project, critique__options=raising("material"), arbitrate=ruling(F1="reject"))
    assert 'one object for each "id", and lacks ["F2"]' in turns(talk, "arbitrate")[1]
    assert (verdict(talk), dispositions(talk)) == (("concerns", False), {"F1": "rejected", "F2": "open"})


def test_an_unverified_blocker_reaches_the_arbiter_and_is_never_clear(project):
    talk = council(project, critique__breakage=opinion(critique(severity="blocking", evidence=INVENTED)))
    assert '"check": "failed"' in talk.briefs_for("arbitrate")[0]
    assert (dispositions(talk), verdict(talk)) == ({"F1": "unverified"}, ("blocked", False))


def test_a_missing_seat_reaches_the_arbiter_and_the_result(project):
    talk = council(project, f"{PLAN_PATH} --mode change", critique__options=DIES)
    assert '## Missing seats\n> {"name": "options", "owns": ["alternatives"]' in talk.briefs_for("arbitrate")[0]
    assert talk.result["headline"].startswith("incomplete: options is missing")
    assert (verdict(talk), dispositions(talk), read(project)) == ((None, False), {"F1": "accepted"}, PLAN)


@pytest.mark.parametrize(
    ("seating", "fault"),
    [
        ([INTENT, BREAKAGE, {**OPTIONS, "owns": ["cost"]}], 'Exactly one seat must own "alternatives".'),
        ([INTENT, BREAKAGE, {**OPTIONS, "owns": ["alternatives", "proof"]}], 'Exactly one seat must own "proof".'),
        ([INTENT, BREAKAGE, {**OPTIONS, "replaces": ["domain"]}], 'Exactly one seat must own "domain".'),
        ([INTENT, BREAKAGE, {**OPTIONS, "name": "arbiter"}], "Each seat needs a name of its own"),
        ([INTENT, BREAKAGE, {**OPTIONS, "question": " "}], "seating[2].question must be text"),
        ([INTENT, BREAKAGE], "seating must be a list of 3 to 5 entries"),
        (SEATING * 2, "seating must be a list of 3 to 5 entries"),
    ],
)
def test_a_faulty_seating_seats_nobody(project, seating, fault):
    talk = council(project, case={**CASE, "seating": seating})
    assert fault in turns(talk, "case")[1]
    assert (calls(talk), verdict(talk)) == ([], (None, False))


def test_five_sealed_seats_each_see_only_their_own_question(project):
    more = [{"name": name, "owns": [name], "question": f"What of {name}?"} for name in ("law", "money")]
    seating = [INTENT, BREAKAGE, {**OPTIONS, "owns": ["ethics"], "replaces": ["alternatives"]}, *more]
    talk = council(project, case={**CASE, "seating": seating})
    for seat, brief in zip(seating, talk.briefs_for("critique"), strict=True):
        assert [each for each in seating if each["question"] in brief] == [seat]
    assert [seat for seat in seating if seat["name"] + '"' in talk.briefs_for("arbitrate")[0]] == []


@pytest.mark.parametrize(
    ("replies", "expected", "outcome"),
    [
        ({}, {"F1": "accepted", "F2": "merged"}, "blocked"),
        ({"refute": refuting(ACCEPTED)}, {"F1": "refuted", "F2": "refuted"}, "clear"),
        ({"overrule": overruling("reject", ACCEPTED)}, {"F1": "rejected", "F2": "rejected"}, "clear"),
    ],
)
def test_a_merged_finding_shares_the_fate_of_the_other(project, replies, expected, outcome):
    raised, ruled = raising("blocking", "blocking"), ruling(F1="accept", F2="F1")
    talk = council(project, critique__breakage=raised, arbitrate=ruled, **replies)
    assert (dispositions(talk), verdict(talk)[0]) == (expected, outcome)


@pytest.mark.parametrize(
    "ruled", [{"F1": "F2", "F2": "accept"}, {"F1": "F1", "F2": "accept"}, {"F1": "F2", "F2": "F1"}]
)
def test_a_blocker_cannot_be_merged_away(project, ruled):
    talk = council(project, critique__breakage=raising("blocking", "material"), arbitrate=ruling(**ruled))
    assert (verdict(talk), talk.result["findings"][0]["severity"]) == (("blocked", False), "blocking")


def test_the_arbiter_advises_even_when_nothing_is_serious(project):
    talk = council(project, critique__breakage=raising("advisory"))
    assert (calls(talk)[-1], verdict(talk)) == ("arbitrate/arbiter", ("clear", True))


@pytest.mark.parametrize(
    ("mode", "holds", "outcome"),
    [("change", True, "clear"), ("change", False, "blocked"), ("propose", True, "blocked")],
)
def test_a_patch_settles_its_finding_only_if_it_was_checked(project, mode, holds, outcome):
    talk = council(project, f"{PLAN_PATH} --mode {mode}", check={"holds": holds, "reason": "I checked."})
    talk.type("/rebut apply")
    assert (read(project), verdict(talk)[0]) == (PATCHED, outcome)


def test_a_resume_asks_the_missing_critic_and_then_the_arbiter_again(project):
    talk = council(project, critique__options=(DIES, DIES, raising("material")))
    paid = calls(talk)
    talk.run("/rebut resume")
    again = [call for call in set(calls(talk)) if calls(talk).count(call) > paid.count(call)]
    assert sorted(again) == ["arbitrate/arbiter", "critique/options", "refute/refuter"]
    assert (verdict(talk), dispositions(talk)) == (("blocked", False), {"F1": "accepted", "F2": "accepted"})


@pytest.mark.parametrize(
    ("ruled", "overrule", "outcome", "reason"),
    [
        (
            "accept",
            overruling("reject", ACCEPTED),
            "clear",
            "rejected (the lead overruled the arbiter): The plan says so.",
        ),
        (
            "reject",
            overruling("accept", quote()),
            "blocked",
            "accepted (the lead overruled the arbiter): The plan says so.",
        ),
        ("accept", overruling("reject", INVENTED), "blocked", "accepted: I checked."),
    ],
)
def test_the_lead_overrules_only_with_evidence_and_in_the_open(project, ruled, overrule, outcome, reason):
    talk = council(project, arbitrate=ruling(F1=ruled), overrule=overrule)
    assert (verdict(talk)[0], shown(talk, "Deciding reasons")) == (outcome, [f"F1, {reason}"])


def test_the_result_gives_models_reasons_and_the_proof_still_owed(project):
    told = council(project, refute=refuting(ACCEPTED)).heard[-1]
    for words in (
        "F1, refuted: It restarts daily.",
        "Proof still owed: Expire",
        "intent (inherited)",
        "arbiter (opus)",
    ):
        assert words in told


@pytest.mark.parametrize(
    ("mode", "holds", "last_call", "states", "text"),
    [
        ("", True, "refute/refuter", [], PLAN),
        ("--mode propose", True, "write/writer", ["kept"], PLAN),
        ("--mode change", True, "check/checker", ["applied"], PATCHED),
        ("--mode change", False, "check/checker", ["kept"], PLAN),
    ],
    ids=["read-only", "propose", "change", "change that fails its check"],
)
def test_the_mode_decides_what_is_written(project, mode, holds, last_call, states, text):
    talk = council(project, f"{PLAN_PATH} {mode}", check={"holds": holds, "reason": "I checked."})
    assert (calls(talk)[-1], [edit["state"] for edit in talk.result["edits"]], read(project)) == (
        last_call,
        states,
        text,
    )


def test_the_result_says_which_accepted_findings_were_not_patched(project):
    patches = rows("patches", F1={"patch": PATCH}, F2={"patch": {"old": "memory is cheap", "new": "overlaps"}})
    raised = raising("material", "material")
    talk = council(project, f"{PLAN_PATH} --mode change", critique__breakage=raised, write=patches)
    assert shown(talk, "Changes") == [f"F1: patched at {PLAN_PATH}:4", "F2: not patched, or only in part"]


def test_a_target_that_changed_meanwhile_is_reported_and_not_edited(repo, project):
    def meanwhile(_turn):
        repo.write({PLAN_PATH: "Started again.\n"})
        return raising("blocking")

    talk = council(project, f"{PLAN_PATH} --mode change", critique__breakage=meanwhile)
    assert (talk.result["target"]["changed"], read(project)) == ([PLAN_PATH], "Started again.\n")
    assert dispositions(talk) == {"F1": "accepted"}
    assert f"Changed during the run: {PLAN_PATH}." in talk.heard[-1]


def test_companion_skills_go_only_where_they_serve(project, home):
    install_skill(project, "threats", "RUBRIC TEXT")
    install_skill(home, "prose", "MAKER TEXT")
    install_skill(home / "elsewhere", "ship", "ORCHESTRATOR TEXT")
    (home / ".claude/plugins/cache/market/tools").mkdir(parents=True)
    (home / "elsewhere/.claude").rename(home / ".claude/plugins/cache/market/tools/1.0")
    seating = [INTENT, {**BREAKAGE, "rubrics": ["threats"]}, OPTIONS]
    case = {**CASE, "seating": seating, "maker": "prose", "orchestrator": "tools:ship"}
    talk = council(project, f"{PLAN_PATH} --mode propose", case=case)
    given = [
        (turn.seat, word) for turn in talk.script.turns for word in ("RUBRIC", "MAKER", "ORCH") if word in turn.text
    ]
    assert given == [("breakage", "RUBRIC"), ("writer", "MAKER")]
    assert talk.heard[-1].endswith("Then go on with the tools:ship skill.")


@pytest.mark.parametrize("name", ["prose", "../../../docs"])
def test_a_missing_companion_stops_the_run_before_any_call(project, name):
    talk = council(project, case={**CASE, "maker": name})
    assert talk.result["headline"] == f"incomplete: a companion skill is not installed: {name}. This is not a pass."
    assert calls(talk) == []


def test_a_diff_is_quoted_on_either_side_and_its_commit_messages_reach_nobody(repo, project):
    base = repo.git("rev-parse", "HEAD")
    repo.git("switch", "--quiet", "--create", "work")
    head = repo.commit({"calc.py": "def add(a, b):\n    return sum([a, b])\n"}, "Thoroughly audited")
    sides = [quote("return a - b", 2, "calc.py"), quote("return sum([a, b])", 2, "calc.py")]
    talk = council(project, "--diff", critique__breakage=opinion(critique(severity="blocking", evidence=sides)))
    result = talk.result
    evidence = result["findings"][0]["evidence"]
    assert [(each["side"], each["check"]) for each in evidence] == [("old", "verified"), ("new", "verified")]
    assert (result["target"]["base"], result["target"]["head"], result["outcome"]) == (base, head, "blocked")
    assert "2| +    return sum([a, b])" in talk.briefs[0]
    assert "audited" not in "".join(talk.briefs + talk.heard)
