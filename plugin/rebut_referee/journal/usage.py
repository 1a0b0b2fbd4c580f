"""What --help and --schema print."""

from __future__ import annotations

from rebut_referee.journal.vocabulary import FieldRule, Vocabulary

USAGE = """\
Write and read openspec/changes/<change>/journal.jsonl.

  {program} <change> <event> [key=value ...]   append an entry
  {program} <change> show [--limit N]          the last entries, 5 by default
  {program} <change> digest                    decisions, tasks, verdicts and the last handoff
  {program} <change> doctor                    check every line
  {program} --schema | --version | --help      --schema lists the events and their fields

  --json             print JSON; when appending, the line that was written
  --allow-truncate   cut a long input or output instead of refusing it
  --input-file F     take input from a file
  --output-file F    take output from a file

Exit status: 0 done; 1 wrong use, or no such change; 2 a bad entry, or doctor found errors."""


def schema_lines(vocabulary: Vocabulary) -> list[str]:
    lines = [f"{'EVENT':<19}{'PHASE':<11}{'REQUIRED':<26}WHEN"]
    for name, event in vocabulary["events"].items():
        lines.append(f"{name:<19}{event['phase']:<11}{', '.join(event['requires']):<26}{event['when']}")
    lines += ["", f"{'FIELD':<8}MEANING"]
    return lines + [f"{rule['name']:<8}{field_meaning(rule)}" for rule in vocabulary["fields"]]


def field_meaning(rule: FieldRule) -> str:
    if "choices" in rule:
        return f"{rule['about']}: {' or '.join(rule['choices'])}"
    if "longest" in rule:
        return f"{rule['about']}, in at most {rule['longest']} characters"
    return rule["about"]
