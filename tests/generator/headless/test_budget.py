import asyncio

import pytest

from rebut.headless.budget import Budget, HaltError


async def spend(budget, dollars, after=0):
    for _ in range(after):
        await asyncio.sleep(0)
    async with budget.share() as share:
        for _ in range(10):
            await asyncio.sleep(0)
        budget.spent += dollars
        return share


def shares(*spenders):
    async def together():
        return await asyncio.gather(*spenders)

    return asyncio.run(together())


def test_seats_that_start_together_split_what_is_left():
    budget = Budget(10, 1)
    assert shares(*(spend(budget, 1) for _ in range(3))) == [3, 3, 3]


def test_a_latecomer_waits_for_what_the_others_leave():
    budget = Budget(10, 0)
    assert shares(spend(budget, 4), spend(budget, 1, after=3)) == [10, 6]


def test_a_latecomer_halts_the_run_if_they_leave_nothing():
    budget = Budget(10, 0)
    with pytest.raises(HaltError, match=r"the budget of \$10 is spent"):
        shares(spend(budget, 10), spend(budget, 1, after=3))
