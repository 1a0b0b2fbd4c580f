"""One sum of dollars for a whole run, shared out among the seats at work."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_CRUMB = 1e-6


class HaltError(Exception):
    """No seat can go on until the user acts. The run ends incomplete, and can be resumed."""


class Budget:
    def __init__(self, limit: float | None, spent: float) -> None:
        self.limit, self.spent = limit, spent
        self._shares: list[float] = []
        self._waiting = 0
        self._returned = asyncio.Event()

    @property
    def objection(self) -> str:
        """Why no seat may start, or ""."""
        is_spent = self.limit is not None and self.limit - self.spent < _CRUMB
        return f"the budget of ${self.limit:g} is spent" if is_spent else ""

    @asynccontextmanager
    async def share(self) -> AsyncIterator[float | None]:
        """What one process may spend. The shares that are out never add up to more than is left."""
        if self.limit is None:
            yield None
            return
        share = await self._take(self.limit)
        try:
            yield share
        finally:
            self._shares.remove(share)
            self._returned.set()

    async def _take(self, limit: float) -> float:
        self._waiting += 1
        try:
            await asyncio.sleep(0)  # Seats that start together are all counted before the first takes its share.
            while (free := limit - self.spent - sum(self._shares)) < _CRUMB:
                if not self._shares:
                    raise HaltError(self.objection)
                self._returned.clear()
                await self._returned.wait()
            self._shares.append(free / self._waiting)
            return self._shares[-1]
        finally:
            self._waiting -= 1
