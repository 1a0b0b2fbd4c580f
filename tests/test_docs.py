"""Every relative link in the manual leads to a file, and to a heading if it names one."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.support.shared import ROOT

PAGES = sorted(page for pattern in ("*.md", "docs/**/*.md", "benchmarks/*/README.md") for page in ROOT.glob(pattern))


def html_of(page):
    return MarkdownIt().enable("table").render(page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub spells them."""
    headings = re.findall(r"<h\d>(.*?)</h\d>", html_of(page))
    return {re.sub(r"<.*?>|&\w+;|[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def dead_links(page):
    links = map(urlsplit, re.findall(r'<(?:a href|img src)="(.*?)"', html_of(page)))
    return [link.geturl() for link in links if not link.scheme and not resolves(link, page)]


def resolves(link, page):
    target = page.parent / unquote(link.path) if link.path else page
    return target.exists() and (not link.fragment or unquote(link.fragment) in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_no_link_is_dead(page):
    assert dead_links(page) == []


def test_a_missing_file_heading_or_image_is_noticed(tmp_path):
    page = tmp_path / "a.md"
    page.write_text('# `a.b` c\n\n[1](#ab-c) [2](a.md#d) [3](b.md) `[4](c.md)` <img src="d.png">\n')
    assert dead_links(page) == ["a.md#d", "b.md", "d.png"]
