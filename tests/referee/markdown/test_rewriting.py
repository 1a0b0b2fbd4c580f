import pytest

from rebut_referee.markdown.rewriting import Draft, rewrite

PHASES = "# Phase 1\n\n## Tasks\n\n- [x] Back up\n- [x] Test\n\n# Phase 2\n\n## Tasks\n\n- [ ] Migrate\n- [ ] Test\n"
NESTED = "## Design\n\nOld.\n\n### A\n\nOne lock.\n\n### Key decisions\n\nOurs.\n\n### B\n\nTwo.\n\n## End\n"


def rewritten(text, *drafts):
    return rewrite(text, [Draft(*draft) for draft in drafts], keep=["Decisions"], once=["Tasks"])


@pytest.mark.parametrize(
    "drafts",
    [
        [("Tasks", "- [ ] Move\n- [x] Test", 10)],
        [("Tasks", "- [ ] Back up\n- [ ] Test"), ("Tasks", "- [ ] Move\n- [x] Test")],
        [("Phase 2", "## Tasks\n- [ ] Move\n- [x] Test")],
    ],
)
def test_sections_of_one_name_are_told_apart_and_keep_their_own_ticks(drafts):
    assert rewritten(PHASES, *drafts) == (PHASES.replace("Migrate", "Move"), [])


def test_a_section_is_known_by_the_lines_that_it_keeps():
    assert rewritten(PHASES, ("Tasks", "- [ ] Migrate")).text == PHASES.removesuffix("- [ ] Test\n")


@pytest.mark.parametrize("body", ["- [ ] Other", "- [x] Back up\n- [ ] Migrate"])
def test_text_that_could_be_for_either_is_left_out_and_named(body):
    why = "2 sections have that heading, and it does not say which it is for"
    assert rewritten(PHASES, ("Tasks", body)) == (PHASES, [f"The new text for “Tasks” was left out: {why}."])


@pytest.mark.parametrize("heading", ["## 2. Tasks", "### **Task list**", "**Tasks**"])
@pytest.mark.parametrize("named", ["Tasks", "Implementation tasks"])
def test_a_section_is_rewritten_under_the_heading_that_it_has(heading, named):
    text = f"# Plan\n\n{heading}\n\n- [ ] Old\n\n## End\n"
    assert rewritten(text, (named, "- [ ] New")) == (text.replace("Old", "New"), [])


def test_subsections_that_the_new_text_leaves_out_stay():
    result = rewritten(NESTED, ("Design", "New.\n\n# B\n\nThree.\n\n# C\n\n```\n# d\n```"))
    assert result.text == NESTED.replace("Old.", "New.").replace("Two.", "Three.\n\n### C\n\n```\n# d\n```")


def test_subsections_can_change_places_and_a_renamed_one_is_not_doubled():
    text = "## Steps\n\n### Drop\n\nDrop the old table now.\n\n### Copy\n\nCopy it.\n"
    result = rewritten(text, ("Steps", "### Copy\n\nCopy it.\n\n### Remove\n\nDrop the old table last."))
    assert result.text == "## Steps\n\n### Copy\n\nCopy it.\n\n### Drop\n\nDrop the old table last.\n"


def test_tasks_that_stay_in_a_subsection_are_not_repeated_above_it():
    text = "## Tasks\n\n### First\n\n- [x] Back up\n"
    result = rewritten(text, ("Tasks", "- [ ] Plan\n- [x] Back up"))
    assert result == (text.replace("###", "- [ ] Plan\n\n###"), [])


@pytest.mark.parametrize(
    "draft",
    [
        ("Decisions", "Theirs."),
        ("Design", "### Key decisions\n\nTheirs."),
        ("End", "## Decisions\n\nTheirs."),
    ],
)
def test_a_kept_section_is_neither_changed_nor_forged(draft):
    assert rewritten(NESTED, draft) == (
        NESTED,
        [f"The new text for “{draft[0]}” was left out: it would change “Decisions”."],
    )


def test_no_second_section_of_a_single_name_and_no_empty_one_is_added():
    text = "## Tasks\n\n- [ ] A\n"
    result = rewritten(text, ("Notes", "### Tasks\n\n- [ ] B"), ("Risks", " \n"), ("Tasks", ""))
    assert result == (text, ["The new text for “Notes” was left out: it would add a second “Tasks”."])


def test_a_task_that_moves_keeps_its_tick_and_one_that_goes_is_named():
    text = "## Tasks\n\n- [x] 1.1 Back up #ops\n- [x] 1.2 Warn users\n"
    assert rewritten(text, ("Tasks", "- [x] Ship"), ("Before", "- [ ] Back up")) == (
        "## Tasks\n\n- [ ] Ship\n\n## Before\n\n- [x] Back up #ops\n",
        ["The rewrite dropped or unticked a finished task: 1.2 Warn users"],
    )


def test_a_numbered_decision_is_kept_and_a_numbered_task_is_no_second_list():
    text = "## Decision 1: REST\n\nOurs.\n\n## Task 1\n\nA.\n"
    result = rewritten(text, ("Decision 1: REST", "Theirs."), ("Task 2", "B."))
    assert (result.text, len(result.notes)) == (f"{text}\n## Task 2\n\nB.\n", 1)
