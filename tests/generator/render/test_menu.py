from rebut.compiler.library import load_library
from tests.support.conversation import Conversation


def test_rebut_opens_with_the_command_to_start_from_and_lists_every_other_by_its_job(project):
    shown = Conversation(project).type("/rebut").raw["stopReason"]
    _, start, by_job, afterwards, on_a_run = shown.split("\n\n")
    library = load_library(None)

    assert start.startswith("/second-opinion [target]")
    for protocol in list(library.protocols.values())[1:]:
        assert f"\n  /{protocol.compiled['commands'][0]} " in by_job
        assert protocol.spec["use_for"] in by_job
    assert [line.split()[1] for line in afterwards.split("\n")[1:]] == ["show", *library.follow_ups, "dismiss"]
    assert on_a_run.endswith("/rebut status | resume | cancel | apply | undo")
