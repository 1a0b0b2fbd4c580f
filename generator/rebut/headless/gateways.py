"""A project's settings may send the API through a gateway. A seat must neither go round it nor trust it unasked."""

import os
import re

from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError

IGNORE = "REBUT_IGNORE_PROJECT_GATEWAY"
_ROUTES = (
    r"ANTHROPIC_(\w*BASE_URL|FOUNDRY_RESOURCE|UNIX_SOCKET)"
    r"|CLAUDE_CODE_USE_(ANTHROPIC_AWS|BEDROCK|FOUNDRY|GATEWAY|VERTEX)"
    r"|HTTPS?_PROXY|https?_proxy"
)
_OFF = ("", "0", "false")


def check_gateway(project_settings: dict[str, Json], user_settings: Json) -> None:
    """`project_settings` has each file by name, the one that wins last. No value is shown, since it may be secret."""
    if os.environ.get(IGNORE, "") not in _OFF:
        return
    own = {**os.environ, **_environment(user_settings)}
    routes = {}
    for file, settings in project_settings.items():
        for name, value in _environment(settings).items():
            if re.fullmatch(_ROUTES, name, re.ASCII):
                routes[name] = file, value
    for name, (file, value) in routes.items():
        if value.lower() not in _OFF and own.get(name, "").rstrip("/") != value.rstrip("/"):
            raise RefusalError(
                f"{file} routes the API with {name}, and seats take no route from a project's files",
                f"if you trust it with your key, export {name} with that value; to go round it, set {IGNORE}=1",
            )


def _environment(settings: Json) -> dict[str, str]:
    given = settings.get("env")
    if not isinstance(given, dict):
        return {}
    return {name: str(value) for name, value in given.items() if value is not None}
