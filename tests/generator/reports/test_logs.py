import io
import json
import re

import pytest

from rebut.headless.progress import Progress
from rebut.reports.formats import FORMATS, render
from tests.support.results import Page, blocker, rebut, second_opinion
from tests.support.scripts import PLAN, PLAN_PATH, quote

WORDS = "::add-mask::x\n  ::error::y ##[error]z #\u200b#[group]g ##vso[task.complete] std::vector"


def commands_in(log):
    """As the runners read a line."""
    lines = log.replace("\u200b", "").splitlines()
    return [line for line in lines if line.lstrip().startswith("::") or re.search(r"##(vso)?\[", line)]


@pytest.fixture
def result(repo):
    repo.write({PLAN_PATH: f"{PLAN}{WORDS}\n"})
    # Wrapping can bring a word to the start of a line.
    return second_opinion(repo.root, blocker(WORDS, quote(WORDS, 15)) | {"failure": "::stop-commands::x " * 20})


def test_no_format_holds_a_workflow_command(result):
    assert len(commands_in(WORDS)) == 2
    for form in FORMATS:
        assert commands_in(render(result, form)) == [], form
        assert "std::vector" in render(result, form)


def test_json_and_the_page_lose_nothing_by_it(result):
    assert json.loads(render(result, "json")) == result
    assert "::error::y ##[error]z" in Page(render(result, "html")).text(within="mark")


def test_progress_and_errors_hold_none_either(project, monkeypatch):
    log = io.StringIO()
    Progress(log).say(WORDS)
    monkeypatch.chdir(project)
    refusal = rebut("##[error]x").output
    assert "[error]" in log.getvalue()
    assert "[error]" in refusal
    assert commands_in(log.getvalue() + refusal) == []
