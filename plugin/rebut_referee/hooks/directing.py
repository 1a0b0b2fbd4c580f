"""Tell the lead what to do next, or hand it the result."""

from __future__ import annotations

from collections.abc import Sequence

from rebut_referee.core.data import Json
from rebut_referee.core.progress import DONE, LAUNCHED
from rebut_referee.core.protocol import report_fields
from rebut_referee.core.tasks import Task
from rebut_referee.hooks.closing import close
from rebut_referee.hooks.event import Event
from rebut_referee.hooks.orders import call_for, order, orderable, with_loading_hint
from rebut_referee.hooks.questions import question
from rebut_referee.runs.advance import advance
from rebut_referee.runs.run import Run
from rebut_referee.text import counted


def next_orders(event: Event, run: Run, *, again: bool = False, preface: str = "", first: Sequence[str] = ()) -> Json:
    """Each order is given once, unless `again`. The orders in `first` come before the run's own."""
    if run.ledger.paused and run.running:
        return {}
    advance(run, plan_mode=event.plan_mode)
    if not run.running:
        return close(event, run)
    told = run.ledger.told
    tasks = [task for task in orderable(run) if again or task.ticket not in told]
    news = [task for task in run.flow.tasks if task.kind == "seat" and task.progress.finished and task.key not in told]
    if tasks or news:
        run.tell(*(task.ticket for task in tasks), *(task.key for task in news))
    return event.tell(_orders(run, tasks, preface, first), _progress(news, tasks))


def _orders(run: Run, tasks: list[Task], preface: str, first: Sequence[str]) -> str:
    if not tasks:
        waiting = ", ".join(task.seat for task in run.flow.unfinished if task.progress.state == LAUNCHED)
        return f"[rebut] {preface} Wait for: {waiting}." if preface else ""
    lines = [order(*call_for(run, task, f"ticket {task.ticket}")) for task in tasks if task.kind == "seat"]
    lines += [order("Bash", {"command": f"rebut-check ticket {task.ticket}"}) for task in tasks if task.kind == "check"]
    lines += [question(run.ledger, task) for task in tasks if task.kind in ("lead", "user")]
    return "\n".join([f"[rebut] {preface or 'Orders:'}", *first, *with_loading_hint(lines)])


def _progress(news: list[Task], ordered: list[Task]) -> str:
    parts = [_report_line(task) for task in news]
    seats: dict[str, list[str]] = {}
    for task in ordered:
        seats.setdefault(task.step["id"], []).append(task.seat)
    if ordered:
        parts.append("next: " + ", ".join(f"{step} ({', '.join(names)})" for step, names in seats.items()))
    return "\n".join(parts)


def _report_line(task: Task) -> str:
    if task.progress.state != DONE:
        return f"{task.seat} is missing ({task.progress.why})"
    numbered = [name for name, shape in report_fields(task.step).items() if "ids" in shape]
    counts = "".join(f", {name}: {len(task.progress.value.get(name) or [])}" for name in numbered)
    repairs = f", after {counted(task.progress.repairs, 'repair')}" if task.progress.repairs else ""
    return f"{task.seat} reported{counts}{repairs}"
