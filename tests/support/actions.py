"""Enough of GitHub's runner to play the steps of action.yml, and a git server that wants the token."""

import base64
import os
import re
import subprocess
import sysconfig
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import NamedTuple

import yaml

from tests.support.github import TOKEN
from tests.support.shared import ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
# pip builds and installs rebut for real, but takes every other package from the tests' own environment.
OFFLINE_PIP = {
    "PYTHONPATH": sysconfig.get_path("purelib"),
    "PIP_NO_INDEX": "1",
    "PIP_NO_DEPS": "1",
    "PIP_NO_COMPILE": "0",  # pip reads a negative option's 0 as "do not"
    "PIP_NO_BUILD_ISOLATION": "0",
    "PIP_CONFIG_FILE": os.devnull,
}


class Job(NamedTuple):
    status: int
    log: str
    summary: str
    outputs: dict
    environments: dict
    """Of each step that ran, by its name."""


def _value(expression, context):
    """Names and strings, with ==, !=, && and ||. A step's output is empty until it is set."""
    for operator, join in (("||", any), ("&&", all)):
        if operator in expression:
            return join(_value(part, context) for part in expression.split(operator))
    if compared := re.fullmatch(r"(.*)([=!])=(.*)", expression):
        return (_value(compared[1], context) == _value(compared[3], context)) == (compared[2] == "=")
    name = expression.strip()
    if name.startswith("'"):
        return name.strip("'")
    return context.get(name, "") if name.startswith("steps.") else context[name]


def _filled(text, context):
    def spelt(found):
        value = _value(found[1], context)
        return str(value).lower() if isinstance(value, bool) else value

    return re.sub(r"\$\{\{(.*?)\}\}", spelt, text)


def play(temp, env, context, inputs):
    """`env` is the runner's own. As there, a step without a working directory runs in the workspace."""
    temp.mkdir()
    context = {"runner.temp": str(temp), **context}
    for name, described in ACTION["inputs"].items():
        context[f"inputs.{name}"] = inputs.get(name, _filled(described.get("default", ""), context))
    script, output, summary = temp / "step.sh", temp / "output", temp / "summary"
    files = {"RUNNER_TEMP": str(temp), "GITHUB_OUTPUT": str(output), "GITHUB_STEP_SUMMARY": str(summary)}
    summary.touch()
    status, log, environments = 0, "", {}
    for step in ACTION["runs"]["steps"]:
        if status or not _value(step.get("if", "'always'"), context):
            continue
        own = {name: _filled(value, context) for name, value in step.get("env", {}).items()}
        environments[step["name"]] = {**env, **files, **own}
        script.write_text(_filled(step["run"], context))
        output.write_text("")
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", script],
            cwd=_filled(step.get("working-directory", env["GITHUB_WORKSPACE"]), context),
            env=environments[step["name"]],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=280,
            check=False,
        )
        status, log = done.returncode, log + done.stdout + done.stderr
        for name, _, value in (line.partition("=") for line in output.read_text().splitlines()):
            context[f"steps.{step['id']}.outputs.{name}"] = value
    outputs = {name: _filled(described["value"], context) for name, described in ACTION["outputs"].items()}
    return Job(status, log, summary.read_text(), outputs, environments)


class _GitHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer("advertisement", b"001e# service=git-upload-pack\n0000", "--advertise-refs")

    def do_POST(self):
        self._answer("result", b"")

    def _answer(self, kind, preamble, *options):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        login = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        if not login.endswith(f":{TOKEN}"):
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.end_headers()
            return
        self.send_response(200)
        self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
        self.end_headers()
        command = ["git", "-c", "uploadpack.allowAnySHA1InWant=true", "upload-pack", "--stateless-rpc", *options, "."]
        self.wfile.write(preamble + subprocess.check_output(command, input=sent, cwd=self.server.repository))

    def log_message(self, *_arguments):
        pass


@contextmanager
def git_server(repository):
    """Yields the address to give git as its proxy. Every repository there is this one."""
    with HTTPServer(("127.0.0.1", 0), _GitHandler) as server:
        server.repository = repository
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
