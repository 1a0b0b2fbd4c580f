"""Whose work reaches each brief, and the rules that follow from it."""

from rebut.compiler.parts import Faults
from rebut.compiler.steps import Step


class Exposure:
    def __init__(self, steps: list[Step]) -> None:
        self._steps = {each.name: each for step in steps for each in (step, *step.inner)}
        self._loops = {inner.name: step for step in steps for inner in step.inner}

    def authors(self, step: Step, names: set[str] | None = None) -> list[Step]:
        """The seat steps whose reports it sees: directly, or through computed values and the lead's answers."""
        seen: dict[str, Step] = {}
        waiting = [(step, name) for name in (step.shown if names is None else names)]
        while waiting:
            reader, name = waiting.pop()
            source = self._loops.get(reader.name) if name == "previous" else self._steps.get(name)
            if source and source.name not in seen:
                seen[source.name] = source
                if not source.seats:
                    waiting += [(source, name) for name in [*source.shown, *(inner.name for inner in source.inner)]]
        return [each for each in self._steps.values() if each.name in seen and each.seats]

    def mark_peers(self) -> None:
        """The work of seats that sat side by side is shuffled in a brief."""
        for step in self._steps.values():
            for entry in step.compiled.get("sees", []):
                if any(author.compiled["many"] for author in self.authors(step, set(entry.pop("reads")))):
                    entry["peers"] = True

    def check(self, faults: Faults) -> None:
        for step in self._steps.values():
            authors = self.authors(step)
            peers = [each for each in authors if each.compiled["many"] or each.seats != step.seats]
            if step.compiled.get("sealed") and peers:
                message = (
                    f'step "{step.id}" is sealed, but sees the work of "{peers[0].seats[0]}" in step "{peers[0].id}"'
                )
                faults.add(step.part["sealed"], message, 'take it out of "sees", or drop "sealed"', key=True)
            own = [
                (each, seat)
                for each in authors
                for seat in each.seats
                if seat in step.seats and not each.compiled.get("judge")
            ]
            if step.compiled.get("judge") and own:
                message = f'"{own[0][1]}" judges in step "{step.id}" what it wrote in step "{own[0][0].id}"'
                faults.add(step.part["judge"], message, "give the judge a seat of its own", key=True)
