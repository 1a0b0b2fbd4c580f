import ast
import subprocess
import sys
from pathlib import Path

from rebut_referee.hooks.deferring import our_modules
from tests.support.shared import ROOT

LATE = """
import sys
sys.path.insert(0, sys.argv[1])
from rebut_referee.hooks.deferring import defer_imports
defer_imports()
from rebut_referee.core.differences import unified_diff
def loaded(name):
    return "__builtins__" in vars(sys.modules[name])
print(loaded("rebut_referee.core.differences"), loaded("difflib"))
print(unified_diff("f", "a\\n", after="b\\n").splitlines()[-1])
print(loaded("rebut_referee.core.differences"), loaded("difflib"))
"""


def test_a_module_is_loaded_when_one_of_its_functions_is_first_called():
    printed = subprocess.check_output([sys.executable, "-I", "-S", "-B", "-c", LATE, ROOT / "plugin"], text=True)
    assert printed.splitlines() == ["False False", "+b", "True True"]


def test_whatever_would_be_taken_for_a_function_is_one():
    for name, path in our_modules().items():
        for statement in ast.parse(Path(path).read_bytes()).body:
            targets = statement.targets if isinstance(statement, ast.Assign) else [getattr(statement, "target", None)]
            values = [target.id for target in targets if isinstance(target, ast.Name)]
            assert [value for value in values if value.islower() and not value.startswith("_")] == [], name
