"""A small project with real tests and a real bug, and seats that find, test and mend it."""

import shlex
import sys

from tests.support.repos import make_repo
from tests.support.scripts import STANDING, Script, for_each, quote

CHECK = f"{shlex.quote(sys.executable)} -S -m unittest"
CODE = """\
def total(prices):
    return sum(prices)


def discounted(price, percent):
    return price + price * percent / 100
"""
TESTS = """\
import unittest

from shop import total


class Totals(unittest.TestCase):
    def test_prices_add_up(self):
        self.assertEqual(total([1, 2]), 3)
"""
NEW_TEST = """\
import unittest

from shop import discounted


class Discounts(unittest.TestCase):
    def test_a_discount_lowers_the_price(self):
        self.assertEqual(discounted(100, 10), 90)
"""
TEST_PATH = "test_discounts.py"
FAILURE = "AssertionError: 110.0 != 90"
MEND = {"path": "shop.py", "old": "price + price", "new": "price - price"}
MENDED = CODE.replace(MEND["old"], MEND["new"])
FINDING = {
    "title": "A discount raises the price",
    "severity": "blocking",
    "failure": "Ten percent off 100 comes to 110.",
    "evidence": quote("return price + price * percent / 100", 6, "shop.py"),
}


def make_shop(folder):
    """The bug is in the user's uncommitted work."""
    committed = {"shop.py": CODE.partition("\n\n\n")[0] + "\n", "test_shop.py": TESTS, ".gitignore": "__pycache__/\n"}
    repo = make_repo(folder, committed)
    repo.write({"shop.py": CODE})
    return repo


def new_file(path, text):
    return {"path": path, "old": "", "new": text}


def patching(*patches):
    return {"patches": list(patches), "summary": "As asked."}


def fix_script(*findings, **replies):
    mended = quote("return price - price * percent / 100", 6, "shop.py")
    usual = {
        "review": lambda turn: {"findings": [] if "brief fix/" in turn.text else list(findings or [FINDING])},
        "sweep": {"findings": []},
        "refute": STANDING,
        "test": patching(new_file(TEST_PATH, NEW_TEST)),
        "witness": {"shows": True, "quote": FAILURE},
        "mend": patching(MEND),
        "recheck": for_each("rulings", ruling="fixed", reason="It subtracts now.", evidence=mended),
    }
    return Script(usual).but(**replies)
