"""Keep the user's uncommitted work while seats may write. Bash cannot be confined, so its damage is mended instead."""

from __future__ import annotations

import os

from rebut_referee.core.tasks import Task
from rebut_referee.errors import RefusalError
from rebut_referee.project import keeping
from rebut_referee.runs.run import Run
from rebut_referee.text import listed


def before_seats_write(run: Run) -> None:
    """Once, and again after a resume, since the user may have worked on. Raises RefusalError if no copy can be made."""
    ledger = run.ledger
    if ledger.copy_is_current or not any("writes" in task.step for task in run.due()):
        return
    name = f"uncommitted-{len(ledger.copies) + 1}"
    try:
        too_large = keeping.keep(run.project, os.path.join(run.folder, name))
    except OSError as error:
        raise RefusalError(f"your uncommitted work could not be copied ({error.strerror}), so no seat wrote") from None
    run.record({"event": "copied", "folder": name})
    if too_large:
        run.note(f"Too large to keep a copy of: {listed(too_large)}.")


def after_seats_wrote(run: Run, *, ending: bool = False) -> None:
    """As soon as no writing seat is at work, and whatever they are doing if the run is `ending`."""
    ledger = run.ledger
    writers = [task for task in run.flow.tasks if "writes" in task.step]
    turns = [turn for task in writers for turn in _turns(task) if turn not in ledger.inspected]
    if not ledger.copies or not turns or (any(task.progress.in_flight for task in writers) and not ending):
        return
    folder = os.path.join(run.folder, ledger.copies[-1])
    try:
        damage = keeping.bring_back(run.project, folder)
    except (RefusalError, OSError) as error:
        harm = [f"Your uncommitted work could not be checked ({error}). Its copy is in {keeping.files_of(folder)}."]
    else:
        harm = _harm(damage, keeping.files_of(folder))
        if damage.restored_ignored:
            run.note(f"Brought back, after they were deleted: {listed(damage.restored_ignored)}.")
        if damage.rewritten:
            where = keeping.files_of(folder)
            run.note(f"Lines that you had not committed were changed in {listed(damage.rewritten)}. Yours: {where}.")
    run.record({"event": "inspected", "turns": turns, "harm": harm})


def at_the_end(run: Run) -> None:
    after_seats_wrote(run, ending=True)
    for name in run.ledger.copies:
        keeping.forget_secrets(os.path.join(run.folder, name))


def _turns(task: Task) -> list[str]:
    return [f"{task.key} {number}" for number in range(len(task.progress.calls))]


def _harm(damage: keeping.Damage, copy: str) -> list[str]:
    harm = []
    if damage.restored:
        harm.append(f"Your uncommitted work was thrown away, and has been brought back: {listed(damage.restored)}.")
    if damage.unrestored:
        harm.append(f"Your uncommitted work in {listed(damage.unrestored)} was lost. Its copy is in {copy}.")
    if damage.moved_from:
        harm.append(
            f"A commit was made, or another was checked out, while a seat wrote. You were on {damage.moved_from}."
        )
    return harm
