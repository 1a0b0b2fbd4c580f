from itertools import product

import pytest

from rebut_referee.core.flow import Flow
from rebut_referee.core.verdict import verdict_of
from rebut_referee.store.folders import find_run
from rebut_referee.store.log import read_ledger
from tests.support.conversation import DIES
from tests.support.protocols import INVENTED, calls, play, replayed, shown, turns, verdict
from tests.support.scripts import PLAN_PATH, for_each, quote, synthesis

CRITICS = ("pragmatist", "paranoid", "architect")
OPTIONS = ("original", *CRITICS)
STRONG = {"alternative": "Another way.", "tradeoff": "Work.", "strength": "strong"}


def contract(project, line=None, **replies):
    return play(project, "devils-advocate", line, **replies)


def broken(condition):
    rows = [
        {"kind": kind, "holds": kind != "pipeline", "condition": condition, "evidence": quote()}
        for kind in ("upstream", "downstream", "pipeline")
    ]
    return {"boundaries": rows}


def partitions(options):
    if not options:
        yield []
        return
    for rest in partitions(options[1:]):
        yield [[options[0]], *rest]
        for index, group in enumerate(rest):
            yield [*rest[:index], [options[0], *group], *rest[index + 1 :]]


def route_in_the_table(strengths, partition, winner, skipped, holds):
    """The outcome, and how many rankings and boundary checks it takes."""
    (allies,) = (set(group) for group in partition if winner in group)
    if len({seat for seat in CRITICS if strengths[seat] == "strong"} - allies) > 1:
        return "dissent", 1, 0
    if "original" in allies:
        return "proceed", 1, 0
    if len(allies - {"original"}) < 2 or skipped:
        return "alternative", 1, 0
    return ("alternative", 1, 1) if holds else ("escalated", 3, 3)


def route_of_the_core(opening, strengths, same, winner, skipped, holds):
    values = {
        "frame/lead": {"proposal": "A map.", "goal": "Sessions."},
        **{f"critique/{seat}": {**STRONG, "strength": strengths[seat]} for seat in CRITICS},
    }
    for turn in range(1, 5):
        values[f"synthesis/synthesizer/{turn}"] = synthesis(winner, same, no_boundary="Alone." if skipped else None)
        values[f"boundary/boundary-verifier/{turn}"] = {"boundaries": [{"holds": holds, "verified": True}]}
    events = [{"event": "finished", "task": task, "value": value} for task, value in values.items()]
    flow = Flow(replayed(opening, events))
    assert not flow.unfinished
    steps = [task.step["id"] for task in flow.tasks]
    return verdict_of(flow, {}, complete=True).outcome, steps.count("synthesis"), steps.count("boundary")


def test_every_combination_takes_the_route_in_the_table(project):
    contract(project)
    opening = read_ledger(find_run(str(project))).opening
    levels = [dict(zip(CRITICS, each, strict=True)) for each in product(("weak", "medium", "strong"), repeat=3)]
    cases = list(product(levels, partitions(OPTIONS), OPTIONS, [(True, True), (False, True), (False, False)]))
    assert len(cases) == 27 * 15 * 4 * 3
    for strengths, partition, winner, (skipped, holds) in cases:
        # A group of one may be spelt out or left out.
        same = [group for group in partition if len(group) > 1 or skipped]
        expected = route_in_the_table(strengths, partition, winner, skipped, holds)
        assert route_of_the_core(opening, strengths, same, winner, skipped, holds) == expected


def test_a_critic_gets_the_proposal_the_goal_and_its_own_stance_alone(project):
    briefs = contract(project).briefs_for("critique")
    for brief, stance in zip(briefs, ("cheapest", "safest", "level of abstraction"), strict=True):
        inputs = "## Proposal\n> Keep sessions in a map.\n\n## Goal\n> Users stay signed in.\n\n# Report"
        assert brief[brief.index("\n## ") + 1 :].startswith(inputs)
        assert [word for word in ("cheapest", "safest", "level of abstraction") if word in brief] == [stance]
        assert [word for word in (PLAN_PATH, "memory is cheap", " way.") if word in brief] == []


def test_a_frame_that_names_the_file_is_sent_back(project):
    frames = ({"proposal": f"Do as {PLAN_PATH} says.", "goal": "G."}, {"proposal": "A map.", "goal": "G."})
    talk = contract(project, frame=frames)
    assert "Leave out the path of the file" in turns(talk, "frame")[1]
    assert PLAN_PATH not in "".join(talk.briefs)


@pytest.mark.parametrize("line", ["/contract", "/contract Use a map, since I like maps", "/devils-advocate"])
def test_the_proposal_may_be_typed_or_come_from_the_conversation(project, line):
    talk = contract(project, line, synthesis=synthesis("original"))
    assert verdict(talk) == ("proceed", True)
    assert "I like maps" not in "".join(talk.briefs)


def test_dissent_shows_the_matrix_and_a_note_even_if_the_original_won(project):
    replies = (synthesis("original", dissent_note=None), synthesis("original"))
    talk = contract(project, critique=STRONG, synthesis=replies)
    assert verdict(talk) == ("dissent", False)
    assert shown(talk, "Options (5 is best on every scale)") == [[option, "3", "3", "3", "3"] for option in OPTIONS]
    assert shown(talk)[1:] == ["Recommended: original. It is safest.", "Dissent note: Cheap has a case."]


def test_groups_that_overlap_are_sent_back(project):
    talk = contract(project, synthesis=(synthesis(same=[CRITICS[:2], CRITICS[1:]]), synthesis()))
    assert 'The groups in "same" must be disjoint.' in turns(talk, "synthesis")[1]
    assert shown(talk)[-1] == "Boundary check: CONFIRMED."


def test_no_boundary_is_shown_as_skipped_and_never_as_confirmed(project):
    talk = contract(project, synthesis=synthesis(no_boundary="It touches nothing."))
    assert (verdict(talk), turns(talk, "boundary")) == (("alternative", False), [])
    assert [line for line in shown(talk) if "Boundary" in line] == ["Boundary check: skipped. It touches nothing."]


def test_a_broken_condition_goes_to_a_fresh_synthesizer(project):
    talk = contract(project, synthesis=(synthesis(), synthesis("original")), boundary=broken("Ids ascend."))
    assert ["Ids ascend." in text for text in turns(talk, "synthesis")] == [False, True]
    assert calls(talk)[3:] == ["synthesis/synthesizer", "boundary/boundary-verifier", "synthesis/synthesizer"]
    assert verdict(talk) == ("proceed", True)


def test_after_two_more_rankings_every_condition_is_escalated(project):
    talk = contract(project, boundary=tuple(map(broken, ("One.", "Two.", "Three."))))
    assert (verdict(talk), len(calls(talk))) == (("escalated", False), 9)
    assert shown(talk, "Conditions that did not hold") == ["pipeline: One.", "pipeline: Two.", "pipeline: Three."]


def test_an_invented_quote_confirms_no_boundary(project):
    talk = contract(project, boundary=for_each("boundaries", "kind", holds=True, condition="Fine.", evidence=INVENTED))
    assert (verdict(talk), shown(talk)[-1]) == (("escalated", False), "Boundary check: OVERRIDE.")


def test_the_original_does_not_pass_while_a_critic_is_missing(project):
    scores = for_each("scores", "option", cost=3, risk=3, scope_fit=3, goal_fit=3)
    talk = contract(project, critique__paranoid=DIES, synthesis=lambda turn: synthesis("original", ()) | scores(turn))
    assert (verdict(talk), talk.result["missing"]) == ((None, False), ["paranoid"])


def test_a_recommendation_that_loses_on_every_scale_goes_back(project):
    beaten = synthesis("original", same=())
    for row in beaten["scores"]:
        row.update(dict.fromkeys(("cost", "risk", "scope_fit", "goal_fit"), 1 if row["option"] == "original" else 5))
    talk = contract(project, synthesis=(beaten, {**beaten, "recommendation": "paranoid"}))
    assert 'You score "paranoid" above your recommendation on every scale.' in turns(talk, "synthesis")[1]
    assert verdict(talk) == ("alternative", False)


def test_the_result_shows_the_proposal_as_it_was_framed(project):
    assert shown(contract(project))[0] == "The proposal, as it was framed: Keep sessions in a map."
