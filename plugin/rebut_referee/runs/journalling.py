"""Write what a run owes to its change's journal."""

from __future__ import annotations

import os

from rebut_referee.core.entries import journal_entries
from rebut_referee.errors import RefusalError
from rebut_referee.journal.api import record
from rebut_referee.runs.run import Run


def keep_journal(run: Run) -> None:
    folder = run.ledger.opening["journal"]
    if not folder:
        return
    entries = journal_entries(run.flow)
    owed = {key: entry for key, entry in entries.items() if key not in run.ledger.journalled}
    if not owed:
        return
    run.record({"event": "journalled", "what": list(owed)})
    try:
        for entry in owed.values():
            record(run.ledger.opening["vocabulary"], os.path.join(run.project, folder), entry.event, entry.fields)
    except (RefusalError, OSError) as error:
        run.note(f"The change's journal could not be written: {error}")
