from rebut.reports.formats import render
from tests.support.results import blocker, kept_debate, on_github, second_opinion

COMMENT_LIMIT = 65_536


def test_a_comment_gives_the_verdict_then_each_finding(project):
    result = second_opinion(project, blocker())
    assert render(result, "markdown").startswith("## Needs attention: blocked\n\n")
    assert (
        "### F1: The map grows without bound\n\n"
        "blocking · standing · raised by reviewer\n\n"
        "`docs/research/x.md:4`\n```text\nEntries never expire\n```\n\n"
        "**Failure:** A month of sign-ins exhausts memory.\n\n"
        "- refuter (standing): Nothing stops it.\n\n"
    ) in render(result, "markdown")


def test_a_huge_result_fits_a_comment_and_says_what_it_left_out(project):
    result, long = second_opinion(project, blocker()), "語*" * 25_000
    result["findings"] = [result["findings"][0] | {"id": f"F{n}", "failure": long} for n in range(1, 201)]
    result["notes"] = [long] * 200
    report = render(result, "markdown")
    shown = report.count("\n### F")
    assert len(report.encode()) < COMMENT_LIMIT
    assert "\n### F1: " in report
    assert f"**This report was cut to fit a comment, and leaves out {200 - shown} open findings.**" in report
    assert "- And 190 more notes." in report


def test_a_diff_too_long_for_a_comment_is_left_out_whole_and_still_announced(repo):
    result = kept_debate(repo)
    result["edits"][0]["diff"] += "+more\n" * 20_000
    page = on_github(render(result, "markdown"))
    assert "+more" not in page.text()
    assert "wait for rebut apply" in page.text()
    assert "This report was cut to fit a comment." in page.text(within="strong")
