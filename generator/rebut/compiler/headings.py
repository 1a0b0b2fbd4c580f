"""Compile an edit's `headings` into the blocks of a whole review, from which no open finding can be left out."""

from rebut.compiler.parts import Part
from rebut.compiler.reader import Reader
from rebut.compiler.steps import Step
from rebut.sources.diagnostics import suggest
from rebut_referee.core.protocol import Block

_THE_REST = "open"


def review_blocks(part: Part, steps: list[Step], shown: list[Block], reader: Reader) -> list[Block]:
    """The verdict, what the result shows, the findings under their headings, and a count of the others."""
    headings = part.value
    headings.setdefault(_THE_REST, "Open findings")
    raising = [each.id for step in steps for each in (step, *step.inner) if each.raises]
    known = [*raising, *reader.typed(part, "findings")[1].item.fields["disposition"].choices]
    for key in (key for key in headings if key not in known):
        message = f'"{key}" is neither a disposition nor a step that raises findings'
        reader.faults.add(part[key], message, suggest(key, known), key=True)
        return []

    def findings(condition: str) -> Block:
        source = reader.typed(part, f"[f for f in findings if not f.merged_into and {condition}]")[0]
        return {"each": {"name": "f", "source": source}}

    by_step = [key for key in headings if key in raising and key != _THE_REST]
    by_disposition = [key for key in headings if key not in (*by_step, _THE_REST)]
    unclaimed = f"not (f.open and f.step in {by_step})"
    blocks: list[Block] = [{"line": ["Verdict: **", ["name", "outcome"], "**. ", ["name", "meaning"]]}, *shown]
    for key, heading in headings.items():
        if key in by_step:
            condition = f"f.open and f.step == {key!r}"
        elif key in by_disposition:
            condition = f"{unclaimed} and f.disposition == {key!r}"
        else:
            condition = f"{unclaimed} and f.open and f.disposition not in {by_disposition}"
        blocks.append({**findings(condition), "heading": heading, "writes_up": True})
    return [*blocks, {**findings(f"not f.open and f.disposition not in {by_disposition}"), "counts": True}]
