import pytest

from tests.support.github import github

PAY = """\
def charge(order):
    if order.total <= 0:
        raise ValueError("nothing to charge")
    key = order.id
    return gateway.charge(order.total, key)
""" + "".join(f"\n\ndef step_{n}():\n    return {n} * 1000\n" for n in range(8))
SHIP = "".join(f"RATE_{n} = {n} * 100\n" for n in range(20))


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with github(tmp_path / "hub") as hub:
        for name, value in {**hub.env, "PATH": hub.path()}.items():
            monkeypatch.setenv(name, value)
        yield hub


@pytest.fixture
def pull(repo, hub, monkeypatch):
    """It removes a guard from pay.py and adds a retry, and renames ship.py with one rate changed."""
    repo.commit({"pay.py": PAY, "ship.py": SHIP})
    repo.git("switch", "--quiet", "--create", "work")
    pay = PAY.replace('    if order.total <= 0:\n        raise ValueError("nothing to charge")\n', "")
    pay = pay.replace("    key = order.id\n", "    key = new_key()\n    retry_forever(order)\n")
    repo.commit({"pay.py": pay, "ship.py": None, "freight.py": SHIP.replace("10 * 100", "10 * 999")})
    monkeypatch.chdir(repo.root)
    return hub.open_pull(repo, "work")
