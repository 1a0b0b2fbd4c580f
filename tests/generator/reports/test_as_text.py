from rebut.reports.formats import render
from tests.support.results import review, unfinished_debate


def test_an_unfinished_debate_reads_like_this(project):
    result = unfinished_debate(project)
    result |= {"run": "R", "ended": result["started"], "findings": result["findings"][:2]}
    assert render(result, "text").replace(result["next"][0]["shell"], "/rebut resume R") == (
        "incomplete: defender is missing (it ended without a report). This is not a pass.\n"
        "  - 3 serious findings are open: C1, C2, C3.\n"
        "  Not a pass · debate of docs/research/x.md\n"
        "\n"
        "  Lens: operability. It runs in production.\n"
        "\n"
        "Open findings\n"
        "  C1 (blocker, open): The map grows without bound\n"
        "    docs/research/x.md:4\n"
        "    > Entries never expire\n"
        "    Failure: A month of sign-ins exhausts memory.\n"
        "    Test: Soak it.\n"
        "\n"
        "  C2 (major, unverified): It is invented\n"
        "    docs/research/x.md:4 (quote not found)\n"
        "    > words that are not there\n"
        "    Failure: A month of sign-ins exhausts memory.\n"
        "    Test: Soak it.\n"
        "\n"
        "Coverage\n"
        "  - Read: 1 file.\n"
        "\n"
        "Run R: 4 calls, 0 s\n"
        "  adversary  opus    1 call\n"
        "  lens       sonnet  1 call\n"
        "  defender   opus    2 calls\n"
        "\n"
        "Next\n"
        "  /rebut resume R  go on with the run\n"
    )


def test_a_table_is_aligned_if_it_fits_and_given_row_by_row_if_not(project):
    result = review(project)
    table = {"heading": "Options", "columns": ["Option", "Cost"]}
    narrow = render(result | {"sections": [table | {"rows": [["a", "1"]]}]}, "text")
    wide = render(result | {"sections": [table | {"rows": [["a", "word " * 20]]}]}, "text")
    assert "\nOptions\n  Option  Cost\n  a       1\n" in narrow
    assert f"\nOptions\n  - Option: a\n    Cost:{' word' * 18}\n      word word\n" in wide
