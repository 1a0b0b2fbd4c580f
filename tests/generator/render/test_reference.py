from rebut.render.reference import REGENERATE, reference
from tests.support.shared import ROOT


def test_the_reference_is_current_in_a_terminal_of_any_width(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    assert (ROOT / "docs/cli.md").read_text(encoding="utf-8") == reference() + "\n", f"run `{REGENERATE}`"
