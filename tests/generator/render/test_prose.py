import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from rebut.compiler.library import load_library
from rebut.layout import Layout
from rebut.render.bundle import render_bundle
from rebut.render.prose import manual
from rebut.render.prose.diagram import flowchart
from rebut.render.prose.markup import code, fenced, table
from rebut.render.prose.page import PAGES, page, page_files
from rebut_referee.core.operations import OPERATIONS
from tests.support.bundles import write
from tests.support.shared import ROOT

MARKDOWN = MarkdownIt("commonmark").enable("table")
PROTOCOLS = sorted(path.stem for path in (ROOT / "plugin/specs/protocols").glob("*.yaml"))
CLAUDE_CODES_OWN_KEYS = r"(?m)^(argument-hint|disable-model-invocation): .*\n"
NOT_FOR_THE_MANUAL = ("use_for", "skill", "deadline", "authority", "target", "model", "teammate", "after", "type")


@pytest.fixture(scope="module")
def library():
    return load_library(None)


def words_of(markdown):
    tokens = [inner for token in MARKDOWN.parse(markdown) for inner in token.children or [token]]
    return " ".join("".join(token.content or " " * ("break" in token.type) for token in tokens).split())


def texts_in(value):
    if isinstance(value, dict):
        value = [inner for key, inner in value.items() if key not in NOT_FOR_THE_MANUAL]
    if isinstance(value, list):
        return [text for inner in value for text in texts_in(inner)]
    return [" ".join(value.split())] if isinstance(value, str) else []


@pytest.mark.parametrize("name", PROTOCOLS)
def test_the_manual_leaves_out_nothing_that_the_spec_says(library, name):
    protocol = library.protocols[name]
    told = words_of(manual.manual(protocol, library).decode())
    spec = {key: value for key, value in protocol.spec.items() if key != "shapes"}
    prompts = [library.roles[seat["role"]].prompt for seat in protocol.compiled["seats"].values()]
    sentences = [text for text in texts_in([spec, prompts]) if re.search(r"[ .]", text)]
    assert len(sentences) > 10
    assert [text for text in sentences if text not in told and text.replace(" == ", " is ") not in told] == []
    assert 'the result starts with "not refereed"' in told


def test_every_operation_is_explained():
    assert manual.OPERATIONS.keys() == OPERATIONS.keys()


def test_the_diagram_shows_what_runs_side_by_side_and_what_may_be_skipped(library):
    arrows = [line.strip() for line in flowchart(library.protocols["debate"]).splitlines() if "->" in line]
    assert arrows == [
        "s_lens --> s_lens_review",
        "s_attack -.-> s_defend",
        "s_lens_review -.-> s_defend",
        "s_defend -.-> s_rebut",
        "s_rebut -.-> s_reply",
        "s_reply -.-> s_check_patches",
        "s_check_patches --> outcome",
    ]


def test_a_page_says_who_sees_what_and_what_is_written(library):
    debate = page(library.protocols["debate"], library)
    assert re.search(r"\*\*rebut\*\* \(`adversary`, resumed\) sees findings, drawing on .*defend", debate)
    assert "## What it may write\n\nNothing.\n" in page(library.protocols["second-opinion"], library)


def test_every_link_of_a_page_leads_to_a_file(library):
    links = [link for text in page_files(library).values() for link in re.findall(r"\]\((.*?)\)", text.decode())]
    assert links
    assert [link for link in links if not (ROOT / PAGES / link).is_file()] == []


def test_skills_pass_the_reference_validator_and_hold_what_they_link_to(library, tmp_path):
    skills_ref = pytest.importorskip("skills_ref", reason="skills-ref needs Python 3.11")
    skills = sorted(write(tmp_path, render_bundle(library, Layout.PLUGIN)).glob("skills/*/SKILL.md"))
    assert len(skills) == 5
    for skill in skills:
        text = skill.read_text(encoding="utf-8")
        skill.write_text(re.sub(CLAUDE_CODES_OWN_KEYS, "", text), encoding="utf-8")
        assert skills_ref.validate(skill.parent) == []
        assert [link for link in re.findall(r"\]\((.*?)\)", text) if not (skill.parent / link).is_file()] == []


@given(st.text("`|a #<*\n", min_size=1).filter(str.strip))
def test_text_stays_text_in_a_span_a_cell_and_a_fence(text):
    line = " ".join(text.split())
    assert words_of(f"x {code(text)}") == f"x {line}"
    assert words_of(table(["x"], [[code(text)]])) == f"x{line}"
    assert [token.content for token in MARKDOWN.parse(fenced(text))] == [text + "\n"]
