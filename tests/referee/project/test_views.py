"""A target is dealt out so that each line is read once."""

import pytest

from rebut_referee import limits
from rebut_referee.core.target import new_file, new_target
from rebut_referee.core.target_exhibit import target_exhibit
from rebut_referee.core.views import Span, around, deal, fits, unseen, whole
from rebut_referee.project.named import of_files
from tests.support.repos import make_repo
from tests.support.targets import frozen


def lines(name, count):
    return "".join(f"{name} line {number}\n" for number in range(1, count + 1))


@pytest.fixture
def diff(tmp_path):
    repo = make_repo(tmp_path / "repo", {"README": "x\n"})
    sizes = {"api/a.py": 40, "api/b.py": 40, "big.py": 1000, "web/c.js": 50, "web/d.js": 40}
    repo.write({name: lines(name, size) for name, size in sizes.items()})
    return frozen(repo)


def test_neighbours_stay_together_and_each_line_is_in_one_brief(diff):
    parts = deal(diff, 100)
    assert [span.path for span in parts[0]] == ["api/a.py", "api/b.py"]
    assert [span.path for span in parts[-1]][-2:] == ["web/c.js", "web/d.js"]
    assert 10 <= len(parts) <= 12
    briefs = [target_exhibit(diff, part) for part in parts]
    shown = [line for brief in briefs for line in brief.split("\n") if " line " in line and "| +" in line]
    assert len(shown) == len(set(shown)) == 1170
    assert "500| +big.py line 500" in shown
    assert all("> web/d.js" in brief and "| diff --git" in brief for brief in briefs)


def test_what_fits_is_one_part(diff):
    assert deal(diff, None) == deal(diff, 1000) == [whole(diff)] == [around(diff, [])]
    assert "All files" not in target_exhibit(diff, whole(diff))


def test_what_no_view_holds_is_named_by_the_files_own_lines(diff):
    parts = deal(diff, 100)
    assert unseen(diff, parts) == []
    assert unseen(diff, parts[1:]) == ["api/a.py", "api/b.py"]
    assert unseen(diff, parts[:2] + parts[3:]) == ["big.py:99-198"]


def test_a_document_is_split_at_its_sections():
    text = "# Plan\n" + "".join(f"## {name}\n```\n# code\n```\n{lines(name, 76)}" for name in "ABC")
    plan = of_files("file", [new_file("plan.md", text)])
    assert deal(plan, 80) == [(Span("plan.md", *ends),) for ends in ((1, 81), (82, 161), (162, 241))]


def test_past_one_brief_a_view_holds_what_is_near_the_places(diff, monkeypatch):
    monkeypatch.setattr(limits, "BRIEF_CHARACTERS", 10_000)
    assert not fits(diff)
    assert all(len(target_exhibit(diff, part)) < 11_000 for part in deal(diff, None))
    brief = target_exhibit(diff, around(diff, [("big.py", 700), ("web/c.js", 1), ("elsewhere", 1)]))
    assert "700| +big.py line 700" in brief
    assert "+web/c.js line 50" in brief
    assert "+big.py line 1\n" not in brief


def test_a_target_with_no_text_is_one_part_with_nothing_unseen():
    nothing = new_target("nothing", "the conversation")
    assert (len(deal(nothing, 100)), unseen(nothing, []), target_exhibit(nothing, whole(nothing))) == (1, [], "")
