"""Whose work reaches each brief, and the rules that follow from it."""

from collections.abc import Callable, Iterable
from functools import cached_property

from rebut.compiler.parts import Faults
from rebut.compiler.steps import Step
from rebut_referee.core.protocol import Casting


class Exposure:
    def __init__(self, steps: list[Step], seats: dict[str, Casting]) -> None:
        self._steps = {each.name: each for step in steps for each in (step, *step.inner)}
        self._loops = {inner.name: step for step in steps for inner in step.inner}
        self._fresh = {name for name, seat in seats.items() if seat["fresh"]}

    def authors(self, step: Step, names: set[str] | None = None) -> list[Step]:
        """The seat steps whose reports it sees: directly, or through computed values and the lead's answers."""
        shown = self._named(step, step.shown if names is None else names)
        return [each for each in self._closure(shown, self._passed_on) if each.seats]

    def mark_peers(self) -> None:
        """The work of seats that sat side by side is shuffled in a brief."""
        for step in self._steps.values():
            for entry, reads in zip(step.compiled["sees"], step.input_reads, strict=True):
                entry["peers"] = any(author.compiled["many"] for author in self.authors(step, reads))

    def check(self, faults: Faults) -> None:
        for step in self._steps.values():
            if step.compiled["sealed"]:
                self._check_seal(step, faults)
            if step.compiled["judge"]:
                self._check_judge(step, faults)

    def _check_seal(self, step: Step, faults: Faults) -> None:
        if "adopt" in step.compiled:
            message = f'step "{step.id}" is sealed, but adopts an agent that may have seen anything'
            faults.add(step.part["sealed"], message, 'drop "adopt", or "sealed"', key=True)
        for briefed in (step, *self._remembered(step)):
            peers = [each for each in self._reach[briefed.name] if each.compiled["many"] or each.seats != step.seats]
            if peers:
                work = f'the work of "{peers[-1].seats[0]}" in step "{peers[-1].id}"'
                how, mend = (
                    (f"sees {work}", "take it out of what the step reads")
                    if briefed is step
                    else (f'its seat remembers {work}, from step "{briefed.id}"', 'give the seat "fresh: true"')
                )
                message = f'step "{step.id}" is sealed, but {how}'
                faults.add(step.part["sealed"], message, f'{mend}, or drop "sealed"', key=True)
                return

    def _check_judge(self, step: Step, faults: Faults) -> None:
        for author in (*self.authors(step), *self._remembered(step)):
            if not author.compiled["judge"] and (own := [seat for seat in author.seats if seat in step.seats]):
                message = f'"{own[0]}" judges in step "{step.id}", but is an author in step "{author.id}"'
                faults.add(step.part["judge"], message, "give the judge a seat of its own", key=True)
                return

    @cached_property
    def _reach(self) -> dict[str, list[Step]]:
        """For each step, the seat steps whose work could get into its brief by any way."""
        influences = {name: self._influences(step) for name, step in self._steps.items()}
        reached = {
            name: self._closure(self._named(step, step.shown), lambda each: influences[each.name])
            for name, step in self._steps.items()
        }
        return {name: [each for each in steps if each.seats] for name, steps in reached.items()}

    def _remembered(self, step: Step) -> list[Step]:
        """The steps that its seats may have sat in before. In a loop, those include the ones that follow it."""
        steps, loop = list(self._steps.values()), self._loops.get(step.name)
        earlier = steps[: list(self._steps).index((loop.inner[-1] if loop else step).name) + 1]
        return [each for each in earlier if each is not step and set(each.seats) & set(step.seats) - self._fresh]

    def _passed_on(self, step: Step) -> list[Step]:
        """The steps whose values stand inside this one's."""
        return self._named(step, step.listed) if step.seats else [*self._named(step, step.shown), *step.inner]

    def _influences(self, step: Step) -> list[Step]:
        """Also what its author could have copied: the lead hears every report, and the tree holds every write."""
        briefed = (step, *self._remembered(step))
        found = list({source.name: source for each in briefed for source in self._named(each, each.shown)}.values())
        if step.compiled["kind"] in ("lead", "user"):
            found += self._closure([step], self._awaited)
        elif step.compiled["kind"] in ("snapshot", "check"):
            found += [each for each in self._closure([step], self._awaited) if "writes" in each.compiled]
        return found + step.inner

    def _awaited(self, step: Step) -> list[Step]:
        loop = self._loops.get(step.name)
        return [*self._named(step, step.reads), *step.inner, *([loop] if loop else [])]

    def _named(self, reader: Step, names: Iterable[str]) -> list[Step]:
        found = (
            self._loops.get(reader.name) if name == "previous" else self._steps.get(name.removeprefix("previous."))
            for name in names
        )
        return [step for step in found if step]

    def _closure(self, start: list[Step], follow: Callable[[Step], list[Step]]) -> list[Step]:
        seen, waiting = set(), list(start)
        while waiting:
            if (step := waiting.pop()).name not in seen:
                seen.add(step.name)
                waiting += follow(step)
        return [step for step in self._steps.values() if step.name in seen]
