import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rebut_referee.core.edits import plan_changes
from rebut_referee.core.flow import Flow
from rebut_referee.markdown.names import sections_called
from rebut_referee.store.folders import find_run
from rebut_referee.store.log import read_ledger
from tests.support.conversation import DIES, Conversation
from tests.support.markdown import hostile, reference_headings
from tests.support.protocols import calls, install_skill, play, read, replayed, section, shown, turns, verdict
from tests.support.scripts import PLAN, PLAN_PATH, PROPOSAL, command_for, script_for

FRONT = "---\ntitle:   'Cache'\nstatus: planning # by hand\ntags: [a,b]\n---\n"
DECISIONS = "## Decisions <!-- the user's -->\r\n\r\n- No new services,  \r\n\tbecause nobody is on call.\r\n\r\n"
AGAINST = {**PROPOSAL, "title": "Use Redis", "change": "Run Redis.", "contradicts": "No new services"}


def review(project, **replies):
    return play(project, "auto-review", **replies)


def rewriting(*, overrides=(), unsalvageable=False, **bodies):
    sections = [{"heading": title.replace("_", " "), "body": body} for title, body in bodies.items()]
    return {"sections": sections, "changes": ["Tidied."], "overrides": list(overrides), "unsalvageable": unsalvageable}


def titles(text):
    return [" ".join(words) for level, words, _ in reference_headings(text) if level == 2]


def front_matter(project):
    return read(project).partition("# Cache plan")[0]


def test_the_plan_is_rewritten_in_place_with_one_short_account(project):
    talk = review(project)
    assert verdict(talk) == ("human-review", True)
    assert calls(talk) == [
        "critique/advocate",
        "critique/simplifier",
        "reconcile/orchestrator",
        "rewrite/orchestrator+",
    ]
    assert read(project) == PLAN.replace("Add metrics", "Expire entries") + (
        "\n## Auto-review changes\n\n### Changes made\n\n- Added expiry.\n"
    )
    for brief in talk.briefs_for("critique"):
        assert "## The user's decisions\n> - No new services, because nobody is on call." in brief


HEADINGS = ["Decisions", "## decisions ##", "Decisions <!-- x -->", "DECISIONS\n", "Tasks", "Before", "Open risks", "#"]
SECTIONS = st.fixed_dictionaries({"heading": st.sampled_from(HEADINGS) | hostile, "body": hostile})


@pytest.mark.parametrize("after", ["", "## Tasks\r\n\r\n- [ ] 1.1 A\r\n\r\n## Open risks\r\n```\r\n"])
def test_decisions_keep_their_bytes_whatever_the_seats_return(repo, project, after):
    repo.write({PLAN_PATH: f"# Plan\r\n\r\n## Tasks\r\n- [x] a\r\n\r\n## Before\r\nText.\r\n\r\n{DECISIONS}{after}"})
    talk = Conversation(project)
    talk.type(command_for("auto-review"))
    opening = read_ledger(find_run(str(project))).opening

    @settings(max_examples=100)
    @given(st.lists(SECTIONS, max_size=4), hostile, st.booleans())
    def check(sections, words, unsalvageable):
        proposals = [
            {**PROPOSAL, "title": words, "change": words, "evidence": [], "contradicts": c} for c in ("", words)
        ]
        report = {"sections": sections, "changes": [words], "overrides": [words], "unsalvageable": unsalvageable}
        values = {"rewrite/orchestrator": report}
        for turn in (1, 2, 3):
            values[f"critique/advocate/{turn}"] = {"proposals": proposals}
            values[f"critique/simplifier/{turn}"] = {"proposals": []}
            values[f"reconcile/orchestrator/{turn}"] = {"send_back": [{"id": f"AR{2 * turn - 1}", "why": words}]}
        events = [{"event": "finished", "task": task, "value": value} for task, value in values.items()]
        (change,) = plan_changes(Flow(replayed(opening, events))).edits
        text = change["after"]
        assert [text[each.start : each.end] for each in sections_called(text, "Decisions")] == [DECISIONS]
        found = titles(text)
        assert (found.count("Decisions <!-- the user's -->"), found.count("Auto-review changes")) == (1, 1)
        assert (found.count("Tasks"), found.count("Before")) == (1 + bool(after), 1)
        assert found.count("Open risks") <= 1

    check()


def test_decisions_taken_unilaterally_are_another_section(repo, project):
    repo.write({PLAN_PATH: PLAN + "\n## Decisions taken unilaterally\n\nUse a lock.\n"})
    talk = review(project, rewrite=rewriting(Decisions_taken_unilaterally="No lock.", Decisions="Anything goes."))
    assert "> Use a lock." not in talk.briefs[0]
    assert section(project, "Decisions taken unilaterally") == "No lock."
    assert "Anything goes." not in read(project)


PHASES = PLAN.replace("## Tasks", "## Phase 1\n\n## Tasks") + "\n## Phase 2\n\n## Tasks\n\n- [ ] 2.1 Shard it\n"


@pytest.mark.parametrize(
    ("sections", "plan"),
    [
        ([], PHASES),
        ([{"heading": "Tasks", "line": 20, "body": "- [ ] 2.1 Split"}], PHASES.replace("Shard it", "Split")),
    ],
)
def test_both_phases_keep_their_tasks(repo, project, sections, plan):
    repo.write({PLAN_PATH: PHASES})
    review(project, rewrite={**rewriting(), "sections": sections})
    assert read(project).startswith(plan + "\n## Auto-review changes")


def test_a_rewrite_that_could_not_be_placed_is_named_in_the_result_and_in_the_plan(repo, project):
    repo.write({PLAN_PATH: PHASES})
    talk = review(project, rewrite=rewriting(Tasks="- [ ] Start again"))
    (note,) = talk.result["notes"]
    assert note.startswith("The new text for “Tasks” was left out: 2 sections have that heading")
    assert (read(project).startswith(PHASES), section(project, "To check")) == (True, f"- {note}")


@pytest.mark.parametrize("heading", ["## Key decisions", "## 1. Decisions", "## **Decisions**", "### Decisions:"])
def test_headings_are_known_as_people_write_them(repo, project, heading):
    plan = PLAN.replace("## Decisions", heading).replace("## Tasks", "## 2. Tasks")
    repo.write({PLAN_PATH: plan})
    title = heading.lstrip("# ")
    talk = review(project, rewrite=rewriting(**{title: "Anything goes.", "Tasks": "- [ ] 1.1 Write the **map**"}))
    assert read(project).startswith(plan.replace("map #core\n- [ ] 1.2 Add metrics", "**map** #core") + "\n## Auto-")
    assert "## The user's decisions\n> - No new services" in talk.briefs[0]
    assert shown(talk) == [f"Taken as your decisions: “{title}” (line 7)."]


def test_a_heading_in_a_fence_or_a_comment_is_text(repo, project):
    decoys = "\n## Notes\n\n```\n## Tasks\n```\n\n<!--\n## Tasks\n-->\n"
    repo.write({PLAN_PATH: PLAN + decoys})
    review(project)
    assert read(project).startswith(PLAN.replace("Add metrics", "Expire entries") + decoys)


def test_a_body_that_repeats_its_heading_does_not_say_it_twice(project):
    review(project, rewrite=rewriting(Open_risks="## Open risks\n\n- Memory."))
    assert section(project, "Open risks") == "- Memory."


def test_a_second_run_replaces_the_account_of_the_first(project):
    review(project)
    first = read(project)
    review(project, rewrite=rewriting())
    assert read(project) == first.replace("Added expiry.", "Tidied.")


def test_surviving_tasks_keep_their_ticks_and_tags_and_no_other_is_ticked(project):
    review(project, rewrite=rewriting(Tasks="- [x] 1.1 Expire entries\n- [ ] 1.2 Write the map\n- [x] 1.3 Add metrics"))
    assert section(project, "Tasks") == "- [ ] 1.1 Expire entries\n- [x] 1.2 Write the map #core\n- [ ] 1.3 Add metrics"


@pytest.mark.parametrize("citation", ["(DA #4)", "[simplifier #2]", "(per AR1)"])
def test_a_task_that_cites_a_critics_item_is_sent_back(project, citation):
    replies = tuple(rewriting(Tasks=f"- [ ] Expire entries {aside}") for aside in (citation, "(issue #4)"))
    reconcile = ({"send_back": [{"id": "AR1", "why": "Again."}]}, {"send_back": []})
    talk = review(project, reconcile=reconcile, rewrite=replies)
    assert f"cites a critic's item: {citation}." in turns(talk, "rewrite")[1]
    assert section(project, "Tasks") == "- [ ] Expire entries (issue #4)"


def test_after_three_rounds_what_is_still_open_is_an_open_risk(project):
    reconcile = tuple({"send_back": [{"id": f"AR{turn}", "why": f"Objection {turn}."}]} for turn in (1, 2, 3))
    for _ in range(2):
        talk = review(project, reconcile=reconcile)
        assert section(project, "Open risks") == "- Expire entries: Add an expiry task."
    again = ["critique/advocate+", "critique/simplifier+", "reconcile/orchestrator+"]
    assert calls(talk)[3:] == [*again, *again, "rewrite/orchestrator+"]
    assert [[turn for turn in (1, 2) if f"Objection {turn}." in brief] for brief in talk.briefs_for("critique")] == [
        *([], []),
        *([1], []),
        *([2], []),
    ]


def test_a_contradiction_of_a_decision_goes_to_the_user_and_never_into_the_plan(project):
    reconcile = tuple({"send_back": [{"id": f"AR{turn}", "why": "Nobody is on call."}]} for turn in (1, 2, 3))
    talk = review(project, critique__advocate={"proposals": [AGAINST]}, reconcile=reconcile, rewrite=rewriting())
    plan, _, account = read(project).partition("## Auto-review changes")
    assert (verdict(talk), "Redis" in plan) == (("overrides", False), False)
    assert account.endswith("- Use Redis: Run Redis. Goes against: No new services\n")


@pytest.mark.parametrize(
    ("rewrite", "expected", "status"),
    [
        (rewriting(), ("human-review", True), "human-review"),
        (rewriting(overrides=["Drop the map."]), ("overrides", False), "human-review"),
        (rewriting(unsalvageable=True, Tasks="Gone."), ("unsalvageable", False), "planning"),
        (DIES, (None, False), "planning"),
    ],
)
def test_only_the_status_changes_in_the_front_matter(repo, project, rewrite, expected, status):
    repo.write({PLAN_PATH: FRONT + PLAN})
    talk = Conversation(project, script_for("auto-review", rewrite=rewrite))
    talk.type(command_for("auto-review"))
    assert read(project) == FRONT.replace("planning", "auto-review") + PLAN
    talk.play()
    assert (verdict(talk), front_matter(project)) == (expected, FRONT.replace("planning", status))
    assert PLAN in read(project)
    talk.type("/rebut undo")
    assert read(project) == FRONT + PLAN


@pytest.mark.parametrize("status", ["status: planning", "status: human-review", "status: accepted", "owner: me"])
@pytest.mark.parametrize("stop", ["/rebut cancel", "Never mind, do something else."])
def test_a_run_that_is_stopped_leaves_the_file_as_it_was(repo, project, status, stop):
    plan = f"---\n{status}\n---\n{PLAN}"
    repo.write({PLAN_PATH: plan})
    talk = Conversation(project, script_for("auto-review"))
    talk.type(command_for("auto-review"))
    talk.play(until="orchestrator")
    talk.type(stop)
    assert (talk.result["outcome"], read(project)) == (None, plan)


def test_a_paused_run_that_goes_on_sets_the_status_again(repo, project):
    repo.write({PLAN_PATH: FRONT + PLAN})
    talk = Conversation(project, script_for("auto-review"))
    talk.type(command_for("auto-review"))
    talk.type("Wait a moment.")
    talk.type("/rebut resume")
    assert front_matter(project) == FRONT.replace("planning", "auto-review")
    assert (talk.play()["clear"], front_matter(project)) == (True, FRONT.replace("planning", "human-review"))


def test_a_status_of_the_users_own_stays(repo, project):
    front = FRONT.replace("planning", "accepted")
    repo.write({PLAN_PATH: front + PLAN})
    talk = Conversation(project, script_for("auto-review"))
    talk.type(command_for("auto-review"))
    assert front_matter(project) == front
    assert (talk.play()["outcome"], front_matter(project)) == ("human-review", front)


def test_a_plan_that_the_user_edits_meanwhile_keeps_their_words_and_goes_back_to_planning(repo, project):
    def meanwhile(_turn):
        repo.write({PLAN_PATH: read(project) + "Mine.\n"})
        return rewriting()

    repo.write({PLAN_PATH: FRONT + PLAN})
    talk = review(project, rewrite=meanwhile)
    assert (read(project), talk.result["edits"][0]["state"]) == (FRONT + PLAN + "Mine.\n", "kept")


def test_with_no_path_it_reviews_the_plan_of_plan_mode(project, home):
    plan = home / ".claude/plans/cache.md"
    talk = Conversation(project, script_for("auto-review"), mode="plan")
    attachment = {"type": "plan_mode", "planFilePath": str(plan), "planExists": True}
    for file, text in (
        (plan, PLAN),
        (Path(talk.transcript), json.dumps({"type": "attachment", "attachment": attachment})),
    ):
        file.parent.mkdir(parents=True)
        file.write_text(text + "\n")
    assert talk.run("/auto-review")["outcome"] == "human-review"
    assert ("Expire entries" in plan.read_text(), read(project)) == (True, PLAN)


@pytest.mark.parametrize(
    ("installed", "unsalvageable", "order"),
    [
        ("memento-4-human-review", False, "Then hand over to the memento-4-human-review skill."),
        ("memento-2-planning", True, "Then hand over to the memento-2-planning skill."),
        ("memento-2-planning", False, "approve, revise or reject the plan. Silence is not approval."),
    ],
)
def test_it_hands_over_to_the_next_skill_or_to_the_user(project, home, installed, unsalvageable, order):
    install_skill(home, installed)
    assert review(project, rewrite=rewriting(unsalvageable=unsalvageable)).heard[-1].endswith(order)


def test_a_finding_outlives_its_round_if_a_resumed_run_needs_fewer(project):
    later = {**PROPOSAL, "title": "Raised in round two"}
    talk = play(
        project,
        "auto-review",
        critique__advocate=({"proposals": [PROPOSAL]}, {"proposals": [later]}),
        critique__simplifier=({"blocked": "No access."}, {"proposals": []}),
        reconcile=({"send_back": [{"id": "AR1", "why": "Say more."}]}, {"send_back": []}),
    )
    assert talk.result["missing"] == ["simplifier"]
    result = talk.run("/rebut resume")
    assert (result["status"], len(turns(talk, "reconcile"))) == ("complete", 3)
    assert [each["title"] for each in result["findings"]] == [PROPOSAL["title"], later["title"]]
