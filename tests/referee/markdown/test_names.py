import pytest

from rebut_referee.markdown.names import section_body, sections_called

AS_PEOPLE_WRITE_IT = [
    *["## Decisions", "# Decisions", "#### DECISIONS ##", "Decisions\n---", "## Decisions <!-- mine -->"],
    *["## Key decisions", "## 1. Decisions", "## 2.1 Design Decisions", "## IV. Decisions", "## **Decisions**"],
    *["## Decisions:", "## 3) _Key Decisions:_", "## 🔒 Decisions", "## :lock: Decisions", "## Decisions (locked)"],
    *["## Decisions {#d}", "## Decisions — do not change", "## Phase 2: Decisions", "## The user's decisions"],
    *["## Decision log", "## Decisions made", "## Decisions & constraints", "**Decisions**", "**Decisions:**"],
    *["## Resolved decisions", "## Product decisions", "## Decisions already made", "## Decisions from the user"],
]


@pytest.mark.parametrize("heading", AS_PEOPLE_WRITE_IT)
def test_a_heading_is_known_as_people_write_it(heading):
    assert section_body(f"Intro.\n\n{heading}\n- Ours.\n\n# Next\n", "Decisions") == "- Ours."


@pytest.mark.parametrize(
    "heading",
    [
        *["## Decisions taken unilaterally", "## Open decisions", "## Deferred design decisions"],
        *["## Decision tree", "> ## Decisions", "## 1."],
    ],
)
def test_a_heading_that_says_something_else_is_another_section(heading):
    assert sections_called(f"{heading}\n\nText.\n", "Decisions") == []


def test_a_documents_title_is_not_taken_for_a_section():
    assert section_body("# Cache: decisions\n\nIntro.\n\n## Decisions\n\nOurs.\n", "Decisions") == "Ours."


def test_the_bodies_of_one_name_are_joined_with_what_lies_under_them():
    text = "## Decisions\n\none\n### Key decision\ntwo\n## Other\nno\n## DECISIONS\nthree"
    assert section_body(text, "Decisions") == "one\n### Key decision\ntwo\n\nthree"


def test_numbered_entries_count_with_their_headings():
    entries = "## Decision 1 — Use REST\n\nNo SDK.\n\n## Decision 2: One lock"
    assert section_body(f"{entries}\n\n## Demo\n", "Decisions") == entries
