version: 1
name: battle-test
description: Debate an OpenSpec change's proposal and design, and write battle-test.md beside them.
use_for: An OpenSpec change, before its tasks are started
command: battle-test
authority: change
deadline: 30m

arguments:
  hint: <change>
  target: [change]
  ask: Which change should be tested?
  documents: [proposal.md, design.md]

warnings:
  - when: any(t.done for t in target.tasks)
    say: Some tasks of this change are already ticked, so findings may mean rework.

steps:
  - use: debate.attack
    returns:
      critiques: {list: critique, max: 10, ids: C}
  - use: debate.defend
  - use: debate.defences
  - use: debate.rebut
  - id: last-word
    let:
      responses: defend.responses
      patches: '[r for r in defend.responses if r.verdict == "concede-patch"]'

findings:
  - use: debate.attack

outcomes:
  - use: debate.rework
  - use: debate.patch-first
  - use: debate.proceed

edits:
  - patch: last_word.patches
    hold: true
  - create: battle-test.md
    title: "Battle test: {target.change} — {today}"
    body:
      - 'Verdict: **{"Rework" if outcome == "rework" else "Patch first" if outcome == "patch-first" else "Proceed"}**'
      - heading: Surviving critiques
        for: f in findings if f.disposition in ["surviving", "stalemate", "unverified"]
        line: "**{f.id} ({f.severity}, {f.disposition}): {f.title}** {f.failure} Quote: “{f.quote}” Test: {f.falsifier}"
        empty: None.
      - heading: Conceded patches
        for: r in last_word.patches
        line: "**{r.id}: {find(findings, r.id).title}** In {r.patch.path or 'a place that was not found'}, replace “{r.patch.old}” with “{r.patch.new}”"
        empty: None.
      - heading: Future work
        for: f in findings if f.disposition == "future"
        line: "**{f.id} ({f.severity}): {f.title}** {find(defend.responses, f.id).argument}"
        empty: None.
      - heading: Recommendation
        line: "{meaning}"
      - when: last_word.patches
        line: The conceded patches wait for `/rebut apply`.
