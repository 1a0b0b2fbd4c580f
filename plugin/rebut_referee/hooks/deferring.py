"""Put off the imports that most hooks never use. Only a hook's process and the journal's script do this.

Every module names its imports at its top, and together they reach nearly the whole referee. Loading all of that takes
longer than any hook's work does.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import ModuleType

_STANDARD = (
    "difflib",
    "glob",
    "hashlib",
    "pyexpat",
    "shlex",
    "shutil",
    "subprocess",
    "tempfile",
    "textwrap",
    "tomllib",
)
_PACKAGES = ("core", "formats", "hooks", "journal", "markdown", "project", "runs", "store")
_CALLED_OFTEN = ("expressions.py", "levels.py", "lines.py", "operations.py")


def defer_imports() -> None:
    for name in _STANDARD:
        sys.modules.setdefault(name, _OnFirstUse(name))
    for name, path in our_modules().items():
        stand_in = _OnFirstCall(name)
        stand_in.__file__ = path
        sys.modules.setdefault(name, stand_in)


def our_modules() -> dict[str, str]:
    """The path of each that may wait, by its name. Each of their public lower-case names must be a function."""
    root = os.path.dirname(os.path.dirname(__file__))
    paths = {}
    for package in _PACKAGES:
        for file in os.listdir(f"{root}/{package}"):
            if file.endswith(".py") and not file.startswith("_") and file not in _CALLED_OFTEN:
                paths[f"rebut_referee.{package}.{file.removesuffix('.py')}"] = f"{root}/{package}/{file}"
    return paths


class _OnFirstUse(ModuleType):
    """Stands in for a module of the standard library until something is taken from it."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(__import__(self.__name__), name)


class _OnFirstCall(ModuleType):
    """A module of ours that has not run yet. It lends out its functions without running."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        if name.islower() and not name.startswith("_"):
            return _forwarder(self, name)
        return getattr(_loaded(self), name)


def _forwarder(module: ModuleType, name: str) -> Callable[..., object]:
    def forward(*arguments: object, **options: object) -> object:
        return getattr(_loaded(module), name)(*arguments, **options)

    return forward


def _loaded(module: ModuleType) -> ModuleType:
    if type(module) is not ModuleType:
        module.__class__ = ModuleType
        SourceFileLoader(module.__name__, str(module.__file__)).exec_module(module)
    return module
