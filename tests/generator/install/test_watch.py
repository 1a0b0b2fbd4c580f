import threading

import pytest

from rebut.sources.diagnostics import Diagnostic, Place, SourceError
from rebut.watch import watch
from rebut_referee.errors import RefusalError


@pytest.mark.parametrize("exists", [True, False])
def test_watch_outlives_a_refusal_sees_a_new_folder_and_ends_on_ctrl_c(tmp_path, capsys, exists):
    spec = tmp_path / "specs/a.yaml"
    if exists:
        spec.parent.mkdir()
    seen = []

    def action():
        seen.append(spec.read_text() if spec.exists() else None)
        if seen[-1] == "good":
            raise KeyboardInterrupt
        spec.parent.mkdir(exist_ok=True)
        spec.write_text("good" if seen[-1] else "bad")
        if seen[-1]:
            raise RefusalError("bad spec", "mend it")

    watcher = threading.Thread(target=watch, args=([spec.parent], action), daemon=True)
    watcher.start()
    watcher.join(30)
    assert (seen, watcher.is_alive()) == ([None, "bad", "good"], False)
    assert capsys.readouterr().err == f"Watching {spec.parent}. Press Ctrl-C to stop.\nerror: bad spec\nhint: mend it\n"


def test_a_faulty_spec_is_reported_with_one_prefix(tmp_path, capsys):
    def action():
        (tmp_path / "a.yaml").write_text("")
        raise next(errors)

    errors = iter([SourceError([Diagnostic(Place("a.yaml"), "bad")]), KeyboardInterrupt()])
    watcher = threading.Thread(target=watch, args=([tmp_path], action), daemon=True)
    watcher.start()
    watcher.join(30)
    assert capsys.readouterr().err.splitlines()[1:] == ["a.yaml: error: bad"]
