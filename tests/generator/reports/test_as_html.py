import re

import pytest

from rebut.reports.excerpts import excerpt
from rebut.reports.formats import render
from rebut_referee.core.pages import Page as Source
from rebut_referee.core.usage import seats_of
from tests.support.results import Page, blocker, review, second_opinion, unfinished_debate


def attributes_of(page, wanted):
    return [attributes for tag, attributes in page.elements if wanted in (tag, attributes.get("class"))]


@pytest.mark.parametrize(
    ("run", "tone"),
    [
        (second_opinion, "clear"),
        (lambda project: second_opinion(project, blocker()), "attention"),
        (unfinished_debate, "unfinished"),
    ],
)
def test_only_a_clear_run_has_the_colour_of_one(project, run, tone):
    assert attributes_of(Page(render(run(project), "html")), "header") == [{"class": tone}]


def test_the_page_loads_nothing_and_has_both_schemes(project):
    html = render(review(project), "html")
    assert not re.search(r"url\(|@import|<link|<script|src=", html)
    assert "default-src 'none'" in html
    assert "@media (prefers-color-scheme: dark)" in html


def test_a_finding_has_its_quote_in_context_and_what_happened_to_it(project):
    result = review(project)
    page = Page(render(result | {"findings": [each for each in result["findings"] if each["id"] == "C1"]}, "html"))
    assert (
        "3We keep sessions in one in-memory map. 4Entries never expire, since memory is cheap. "
        "5A restart signs every user out, which we accept."
    ) in " ".join(page.text().split())
    assert [text for tag, text in page.texts if tag == "mark"] == [
        "Entries never expire",
        "A restart signs every user out",
    ]
    acts = r"defender defend It is accepted\..*adversary uphold Checked\..*defender concede-patch True\..*Patched at"
    assert re.search(acts, page.text(), re.DOTALL)


def test_the_options_are_a_table_of_scores(project):
    page = Page(render(review(project, "devils-advocate"), "html"))
    assert [text for tag, text in page.texts if tag == "th"][-4:] == ["original", "pragmatist", "paranoid", "architect"]
    assert attributes_of(page, "score") == [{"class": "score", "style": "--score: 3"}] * 16


def test_the_timeline_places_each_call_and_gives_its_tokens(project):
    result = second_opinion(project, blocker())
    for call, (start, end, tokens) in zip(
        result["calls"], [(0, 40, 12_000), (40, 60, None), (60, 80, 500)], strict=True
    ):
        call.update(start=start, end=end, tokens=tokens)
    page = Page(render(result | {"seats": seats_of(result["calls"])}, "html"))
    assert [(bar["style"], bar["title"]) for bar in attributes_of(page, "bar")] == [
        ("left: 0.0%; width: 50.0%", "review, 40 s, 12,000 tokens"),
        ("left: 50.0%; width: 25.0%", "sweep, 20 s"),
        ("left: 75.0%; width: 25.0%", "refute, 20 s, 500 tokens"),
    ]
    assert "3 calls · 12,500 tokens" in page.text()


@pytest.mark.parametrize(
    ("text", "words", "line", "lines"),
    [
        ("say one\n  two more\n", "one two", 1, [(1, "say ", "one", ""), (2, "", "  two", " more")]),
        ("again\nagain\n\n", "again", 2, [(1, "again", "", ""), (2, "", "again", "")]),
        ("a cafe\u0301 b", "café", 1, [(1, "a ", "café", " b")]),
        ("x" * 500 + " far away", "far away", 1, []),
    ],
)
def test_the_quoted_words_are_picked_out_of_their_lines(text, words, line, lines):
    context = Source(text).excerpt(*Source(text).anchor(words, line))
    assert excerpt({"quote": words, "line": line, "context": context}) == lines
