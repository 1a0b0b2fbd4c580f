import pytest

from rebut_referee.markdown.outline import sections
from rebut_referee.markdown.placing import Draft
from rebut_referee.markdown.rewriting import rewrite
from tests.support.shared import shared_files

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
    result = rewritten(text, ("Steps", "### Copy\n\nCopy it.\n\n### Remove\n\nDrop the old table now. Last."))
    assert result.text == "## Steps\n\n### Copy\n\nCopy it.\n\n### Drop\n\nDrop the old table now. Last.\n"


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


def doc(*paragraphs):
    return "\n\n".join(paragraphs) + "\n"


FIRST, SECOND = ("### Phase 1", "#### Work", "- [x] Back up"), ("### Phase 2", "#### Work", "- [ ] Move")
STAGING = "### Staging", "Deploy to staging, and watch the error rate for an hour."
PRODUCTION = "### Production", "Deploy to production, and watch the error rate for an hour."
UNSEEN = "<!-- Ask first. -->", "[rfc]: rfc.md", "[^1]: In May,\n    twice."
DETAILS = "<details>\n<summary>More</summary>", "![Map](map.png)", "</details>"
BOLD = "**Phase 1**", "- [ ] Copy", "**Phase 2**", "- [ ] Move"
KEPT = {
    "a heading that two parents have": ((*FIRST, *SECOND), (*SECOND, "More."), (*FIRST, *SECOND, "More.")),
    "a heading that a new parent has too": (FIRST, SECOND, (*FIRST, *SECOND)),
    "a part whose parent goes unsaid": (FIRST, (*FIRST[1:], "More."), (*FIRST, "More.")),
    "a new part under the first parent": (
        (*FIRST, *SECOND),
        ("### Phase 1", "#### Risks", "Some."),
        (*FIRST, "#### Risks", "Some.", *SECOND),
    ),
    "a part that is worded like a new one": (STAGING, PRODUCTION, (*STAGING, *PRODUCTION)),
    "a phase under another title": (FIRST, ("### Phase 1: Prepare", *FIRST[1:], "More."), (*FIRST, "More.")),
    "comments and definitions": (("Old.", *UNSEEN), ("New.",), ("New.", *UNSEEN)),
    "but not a definition that is given anew": (("[rfc]: old.md",), ("[RFC]: new.md",), ("[RFC]: new.md",)),
    "a part under a bold line": (BOLD, (*BOLD[2:], "More."), (*BOLD, "More.")),
    "tags and an image that are reworded": (
        DETAILS,
        *[[each.replace("More", "Most").replace("[Map]", "[Plan]") for each in DETAILS]] * 2,
    ),
    "a part of another version": (
        ("### v1 API", "Old."),
        ("### v2 API", "New."),
        ("### v1 API", "Old.", "### v2 API", "New."),
    ),
    "a deeper namesake of a new part": (FIRST, (FIRST[0], "### Work", "New."), (*FIRST, "### Work", "New.")),
    "the parents of parts that come in another order": (
        ("### A", "#### One", "1", "### B", "#### Two", "2"),
        ("#### Two", "4", "#### One", "3"),
        ("### B", "#### Two", "4", "### A", "#### One", "3"),
    ),
    "the text under a heading that only leads to a part": (
        ("Intro.", "### A", "Mine.", "#### B", "Old."),
        ("### A", "#### B", "New."),
        ("Intro.", "### A", "Mine.", "#### B", "New."),
    ),
    "a first part that is called like its section": (("### Key plan", "Old."), *[("### Key plan", "New.")] * 2),
    "a short part whose text a new one starts with": (
        ("### Security", "None."),
        ("### Migration", "None. It is as it was."),
        ("### Security", "None.", "### Migration", "None. It is as it was."),
    ),
    "a part under a longer title": (
        ("### Setup", "- [x] Add a table\n- [ ] Add an index"),
        ("### Setup and migration", "- [ ] Add a table\n- [ ] Migrate"),
        ("### Setup", "- [x] Add a table\n- [ ] Migrate"),
    ),
    "a part that a new heading groups": (
        STAGING,
        ("### Rollout", f"#{STAGING[0]}", STAGING[1]),
        ("### Rollout", *STAGING),
    ),
    "a phase that is renumbered": (
        ("### Phase 1: Ship", "- [x] Deploy"),
        *[("### Phase 1: Test", "- [ ] Try", "### Phase 2: Ship", "- [x] Deploy")] * 2,
    ),
    "the tick of a task that a new phase has too": (FIRST, *[("### Before", "#### Work", "- [ ] Back up", *FIRST)] * 2),
    "or that a new task has": (
        ("- [x] Live\n  - [x] Copy",),
        *[("- [ ] Test\n  - [ ] Copy\n- [x] Live\n  - [x] Copy",)] * 2,
    ),
    "a task that stood twice": (
        ("- [ ] Test", "### Later", "- [ ] Test"),
        ("- [ ] Test\n- [ ] Lint",),
        ("- [ ] Test\n- [ ] Lint", "### Later", "- [ ] Test"),
    ),
    "a footnote of two lines": (("Old.", "[^1]: In\nMay."), ("New.",), ("New.", "[^1]: In\nMay.")),
    "comments on both sides": (
        ("<!-- on -->", "Old.", "<!-- off -->"),
        ("New.",),
        ("<!-- on -->", "New.", "<!-- off -->"),
    ),
    "a comment that is rewrapped": (("<!-- a\nb -->", "Old."), *[("<!-- a b -->", "New.")] * 2),
    "the user's tags, beside a stray one": (
        DETAILS,
        ("<details>\n<summary>Most</summary>", "A List<T>.", "</details>"),
        ("<details>\n<summary>Most</summary>", "A List\\<T>.", "</details>"),
    ),
    "a nested task that is worded like another": (
        ("### Server", "- [ ] Add tests"),
        ("- [ ] Client\n  - [ ] Add tests",),
        ("- [ ] Client\n  - [ ] Add tests", "### Server", "- [ ] Add tests"),
    ),
}


@pytest.mark.parametrize(("old", "new", "expected"), KEPT.values(), ids=KEPT)
def test_what_a_rewrite_does_not_speak_of_stays(old, new, expected):
    assert rewritten(doc("## Plan", *old, "## End"), ("Plan", doc(*new))) == (doc("## Plan", *expected, "## End"), [])


@pytest.mark.parametrize(
    ("heading", "new"),
    [("User requirements", "Technical requirements"), ("Q1 goals", "Q2 goals"), ("C++ client", "C# client")],
)
def test_titles_that_differ_in_a_qualifier_are_two_sections(heading, new):
    text = doc(f"## {heading}", "Mine.")
    assert rewritten(text, (new, "New.")) == (f"{text}\n## {new}\n\nNew.\n", [])


@pytest.mark.parametrize("sample", shared_files("samples/*/**/*.md"))
def test_a_section_that_is_given_back_as_it_is_changes_nothing(sample):
    text = sample.read_bytes().decode()
    for section in sections(text)[:8]:
        assert rewritten(text, (section.title, section.body, section.line)) == (text, [])


def test_an_image_of_another_address_is_new():
    assert "!\\[Map](other.png)" in rewritten(doc("## Plan", "![Map](map.png)"), ("Plan", "![Map](other.png)")).text


def test_a_bold_line_that_goes_is_named():
    notes = rewritten(doc("## Plan", "**Never on a Friday**", "Old."), ("Plan", "New.")).notes
    assert notes == ["The rewrite dropped the bold line “Never on a Friday”."]


@pytest.mark.parametrize(
    ("heading", "new"),
    [("Testing and rollout", "Testing"), ("Out of scope: alerts", "Alerts"), ("Rollout (test)", "Rollout (live)")],
)
def test_a_new_section_overwrites_none_for_sharing_a_word(heading, new):
    text = doc(f"## {heading}", "Mine.")
    assert rewritten(text, (new, "New.")) == (f"{text}\n## {new}\n\nNew.\n", [])
    assert rewritten(text, (new.partition(" (")[0], "Mine.\nMore.")) == (f"{text}More.\n", [])


@pytest.mark.parametrize(
    ("drafts", "why"),
    [
        ([("Phase 2: Tasks", "- [ ] Move")], "it would add a second “Tasks”"),
        ([("Phase 1: Move", "- [ ] Move")], "“Phase 1: Copy” has that number, and none of its text"),
        ([("Tasks", "- [x] Back up"), ("Tasks", "- [ ] Move")], "other new text is for the same section"),
    ],
)
def test_text_that_would_displace_other_work_is_left_out_and_named(drafts, why):
    text = doc("## Phase 1: Copy", "### Tasks", "- [x] Back up")
    assert rewritten(text, *drafts) == (text, [f"The new text for “{drafts[-1][0]}” was left out: {why}."])


def test_a_phase_under_another_title_is_not_doubled():
    text = doc("## Phase 1: Copy", "- [x] Back up")
    assert rewritten(text, ("Phase 1: Save", "- [ ] Back up\n- [ ] Check")) == (f"{text}- [ ] Check\n", [])


def test_new_text_for_a_subsection_outranks_the_copy_in_its_parents():
    result = rewritten(NESTED, ("Design", "New.\n\n### A\n\nOne lock."), ("A", "Stripes."))
    assert result == (NESTED.replace("Old.", "New.").replace("One lock.", "Stripes."), [])
