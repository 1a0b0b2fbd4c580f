"""What is frozen with every target: the team's rules for it, and what its seats must not see."""

from __future__ import annotations

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.core.target import Rules, Target
from rebut_referee.project import rulebook, withheld


def with_surroundings(project: str, target: Target) -> Target:
    target["denied"] = target["denied"] or withheld.denial_patterns(project, None)
    target["secrets"] = [path for path in withheld.secrets_in(project) if path != target["path"]]
    target["rules"] = _team_rules(project, target)
    return target


def without_withheld_lenses(project: str, target: Target, config: Json) -> Json:
    closed = withheld.withheld_among(project, config["lenses"], target["denied"])
    return {**config, "lenses": [path for path in config["lenses"] if path not in closed]}


def _team_rules(project: str, target: Target) -> list[Rules]:
    """Each text once, since CLAUDE.md is often a link to AGENTS.md."""
    found = rulebook.team_rules(project, target["rules_from"], target["paths"])
    closed = withheld.withheld_among(project, [*found, *(real for real, _ in found.values())], target["denied"])
    under_review = [] if target["kind"] == "diff" else target["paths"]
    rules: dict[str, Rules] = {}
    room = limits.RULES_CHARACTERS
    for path, (real, text) in found.items():
        if text.strip() and text not in rules and not closed.keys() & {path, real} and real not in under_review:
            rules[text] = {"path": path, "text": text[:room], "cut": len(text) > room}
            room = max(0, room - len(text))
    return list(rules.values())
