from rebut_referee.core.usage import seats_of
from tests.support.results import review


def call(model, tokens=None, cost=None, program=None):
    return {
        "seat": "a",
        "role": "r",
        "model": model,
        "program": program,
        "vendor": None,
        "tokens": tokens,
        "cost": cost,
    }


def test_a_resumed_call_has_its_seats_model(project):
    resumed = [(each["step"], each["model"]) for each in review(project)["calls"] if each["resumed"]]
    assert resumed == [("rebut", "opus"), ("reply", "opus"), ("check-patches", "opus")]


def test_a_seat_ran_on_the_models_that_answered_and_not_on_those_asked_for():
    calls = [call("opus"), call("model-1", 100, 0.1), call("model-1", 50, 0.2), call("model-2", 1)]
    assert seats_of(calls) == [
        {
            "seat": "a",
            "role": "r",
            "vendor": None,
            "ran_on": ["model-1", "model-2"],
            "calls": 4,
            "tokens": 151,
            "cost": 0.3,
        }
    ]


def test_what_a_program_spends_is_unknown_and_not_zero():
    (seat,) = seats_of([call(None, program="reviewer --json")])
    assert (seat["ran_on"], seat["tokens"], seat["cost"]) == (["reviewer --json"], None, None)
