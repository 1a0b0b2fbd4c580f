"""Names that belong to Claude Code 2.1.358. A host test fails when the binary lists one that is not here."""

_COMMANDS = """
add-dir agents auto-mode-setup autocompact background batch branch btw bug cd changelog checkup claude-api clear
code-review color compact config context copy cost dataviz debug deep-research diff doctor effort exit export fast
feedback fewer-permission-prompts focus fork goal heapdump help hooks ide init insights keybindings list-agents
login logout loop mcp memory mobile model name new output-style peers permissions plan plugin plugin-authoring
powerup proactive radio recap reload-plugins reload-skills rename reset resume review rewind run run-skill-generator
sandbox scroll-speed security-review settings simplify skills stats status statusline stickers subtask tasks
team-onboarding terminal-setup theme tui update-config usage verify workflow-authoring workflow-launch-exec
workflows
"""
_TOOLS = """
Agent AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree
Glob Grep LSP ListAgents Monitor NotebookEdit PowerShell Read ReportFindings ScheduleWakeup SendMessage Skill
SubagentHandback Task TaskCreate TaskGet TaskList TaskStop TaskUpdate TodoWrite ToolSearch WebFetch WebSearch
Workflow Write
"""

TAKEN_NAMES = frozenset(_COMMANDS.split())
"""Built-in commands and skills, and their aliases. They win over a plugin's of the same name."""

TOOLS = tuple(_TOOLS.split())


def is_tool(name: str) -> bool:
    return name in TOOLS or name.startswith("mcp__")
