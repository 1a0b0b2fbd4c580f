"""`rebut run` as a user runs it: a process of its own, in an environment built from nothing."""

import json
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.claude_host import BINARY, Host
from tests.support.obedient import BRIEF
from tests.support.scripted_model import serve

REBUT = [sys.executable, "-c", "from rebut.cli import main; main()"]
_RELAY = """\
import _socket, json, os, sys  # urllib would take longer to load than all the rest takes to run.
body = json.dumps({"model": "relay", "messages": [{"role": "user", "content": sys.stdin.read()}]}).encode()
model = _socket.socket()
model.connect(("127.0.0.1", int(os.environ["ANTHROPIC_BASE_URL"].rpartition(":")[2])))
model.sendall(b"POST /v1/messages HTTP/1.0\\r\\ncontent-length: %d\\r\\n\\r\\n%b" % (len(body), body))
reply = b"".join(iter(lambda: model.recv(65536), b"")).partition(b"\\r\\n\\r\\n")[2]
print(json.loads(reply)["content"][0]["text"])
"""


@dataclass
class Shell:
    home: Path
    project: Path
    env: dict
    requests: list

    def start(self, *arguments, **options):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(
            [*REBUT, "run", *arguments], **{"cwd": self.project, "env": self.env, **streams, **options}
        )

    def run(self, *arguments, stdin="", **options):
        with self.start(*arguments, **options) as process:
            try:
                streams = process.communicate(stdin, timeout=180)
            finally:
                process.terminate()
        return subprocess.CompletedProcess(arguments, process.returncode, *streams)

    def result(self, *arguments, status, **options):
        done = self.run("--format=json", *arguments, **options)
        assert done.returncode == status, done.stderr + done.stdout
        return json.loads(done.stdout)

    @property
    def relay(self):
        """A seat command that passes its brief on to the scripted model."""
        (self.home / "relay.py").write_text(_RELAY)
        return shlex.join([sys.executable, "-S", str(self.home / "relay.py")])

    def of_step(self, step):
        return [request for request in self.requests if BRIEF.findall(request.text)[-1][1] == step]


@contextmanager
def shell(home, project, script=None, *, claude=False, **env):
    """With `claude`, the test dependency's binary is on PATH. Without, there is none."""

    def reply(request):
        _, step, seat = BRIEF.findall(request.text)[-1]
        report = script.reply(step, seat, request.text)
        return json.dumps(report) if isinstance(report, dict) else report

    tools = home / "bin"
    tools.mkdir(exist_ok=True)
    for name in ("git", "cat", "sleep", "head", "timeout", "setsid", "yes"):
        if not (tools / name).exists():
            (tools / name).symlink_to(next(p for p in (Path("/usr/bin", name), Path("/bin", name)) if p.exists()))
    with serve(reply) as (url, requests):
        extra = env if claude else {"PATH": str(tools), **env}
        yield Shell(home, project, Host(BINARY, home, project, url, extra).env, requests)


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
