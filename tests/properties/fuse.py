"""Kill the referee just before, in the middle of, or just after one of its writes."""

import os


class Killed(BaseException):
    """Not an Exception, so the referee cannot catch it."""


class Fuse:
    def __init__(self, patch, dice, project):
        self._dice, self._project = dice, str(project)
        self._moments, self._waiting = None, False
        for name in ("pwrite", "write", "replace"):
            patch.setattr(os, name, self._guarded(name, getattr(os, name)))

    def light(self, moments, *, at_edit):
        """Each write has two moments, before and after. `at_edit` counts from the next edit to the project."""
        self._moments, self._waiting = moments, at_edit

    def put_out(self):
        self._moments = None

    def _guarded(self, name, write):
        def guarded(first, second, *rest):
            if name == "replace" and str(second).startswith(self._project):
                self._waiting = False
            if self._burnt():
                if name != "replace":
                    write(first, second[: self._dice.randrange(len(second))], *rest)
                raise Killed
            written = write(first, second, *rest)
            if self._burnt():
                raise Killed
            return written

        return guarded

    def _burnt(self):
        if self._moments is None or self._waiting:
            return False
        self._moments = self._moments - 1 if self._moments else None
        return self._moments is None
