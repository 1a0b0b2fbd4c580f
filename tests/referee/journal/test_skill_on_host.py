import json
import re
import shutil

import pytest

from rebut.layout import Layout
from rebut.render.journal import journal_files
from tests.support.bundles import write
from tests.support.claude_host import BINARY, Host
from tests.support.scripted_model import call, serve
from tests.support.shared import ROOT


@pytest.mark.host
@pytest.mark.parametrize("as_plugin", [True, False], ids=["plugin", "project"])
def test_the_skills_own_example_writes_the_journal(vocabulary, script, journal, tmp_path, home, as_plugin):
    bundle = tmp_path / ("a plugin" if as_plugin else ".claude")
    if as_plugin:
        manifest = {".claude-plugin/plugin.json": b'{"name": "rebut"}'}
        shutil.copytree(ROOT / "plugin", bundle / "plugin")
        write(bundle, {**manifest, "hooks/bundle.json": (ROOT / "hooks/bundle.json").read_bytes()})
        write(bundle, journal_files(vocabulary, Layout.PLUGIN))
    else:
        shutil.copytree(script.parents[3], bundle)

    def lead(request):
        if example := re.search(r"^python3 .* decision .*$", request.news, re.MULTILINE):
            return [call("Bash", {"command": example[0].replace("<change>", "auth")})]
        if len(request.body["messages"]) < 3:
            return [call("Skill", {"skill": "rebut:openspec-journal" if as_plugin else "openspec-journal"})]
        return "Done."

    plugin = ["--plugin-dir", str(bundle)] if as_plugin else []
    with serve(lead) as (url, requests):
        Host(BINARY, home, tmp_path, url).run(
            "-p", "Record the decision.", "--allowedTools", "Bash(python3:*)", *plugin
        )

    assert "appended decision -> openspec/changes/auth/journal.jsonl" in requests[-1].news
    assert json.loads(journal.read_bytes())["input"] == "Queue or cron for retries?"
