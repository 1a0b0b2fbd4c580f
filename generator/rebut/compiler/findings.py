"""What the checker knows about `findings` at each place in a spec."""

from functools import reduce

from rebut.compiler import kinds
from rebut.compiler.kinds import NOTHING, SCALAR, Kind
from rebut.compiler.parts import Part
from rebut.compiler.steps import Step
from rebut_referee.core.levels import LEVELS

_GIVEN_BY_THE_CORE = ("open", "standing", "unverified", "dismissed", "merged", "patched", "fixed")
_PLAIN_FIELDS = "id title seat round quote verified open serious blocking merged_into patch_holds patched_at dismissed"


def findings_kind(steps: list[Step], spec: Part) -> Kind:
    """After these steps."""
    raised = [kind for step in steps for each in (step, *step.inner) for kind in each.raises]
    own = reduce(kinds.either, raised, NOTHING).fields
    fields = {"severity": SCALAR, "failure": SCALAR, "evidence": kinds.EVIDENCE, **own}
    fields.update(kinds.plain_record(_PLAIN_FIELDS).fields, fix=SCALAR, step=SCALAR, reason=SCALAR, decided_by=SCALAR)
    fields.setdefault("patch", kinds.PATCH)
    fields.setdefault("details", SCALAR)
    fields.setdefault("proof", kinds.choice("proved", "not-reproduced", "none"))
    fields.setdefault("carried", SCALAR)
    fields.setdefault("since", kinds.choice("unchanged", "changed", "gone"))
    fields.update(level=kinds.choice(*LEVELS), disposition=kinds.choice(*_dispositions(spec)))
    fields["history"] = kinds.list_of(kinds.plain_record("step seat verdict text"))
    return kinds.list_of(Kind("record", fields))


def _dispositions(spec: Part) -> list[str]:
    own = [name for entry in spec.each("findings") for name in entry.named("disposition")]
    ruled = [part.value for part in spec.scalars() if part.path[-2:-1] == ("verdicts",) and part.value]
    return list(dict.fromkeys([*own, *ruled, *_GIVEN_BY_THE_CORE]))
