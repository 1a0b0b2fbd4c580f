version: 2
name: battle-test
description: Debate an OpenSpec change's planning documents, and write battle-test.md beside them.
use_for: An OpenSpec change, before its tasks are started
command: battle-test
authority: change
deadline: 30m

arguments:
  hint: <change>
  target: [change]
  ask: Which change should be tested?
  documents: schema
  earlier_reviews: [Adversarial Review]

warnings:
  - when: any(t.done for t in target.tasks)
    say: Some tasks of this change are already ticked, so findings may mean rework.

steps:
  - use: debate.attack
    returns:
      critiques: {list: critique, max: 10, ids: C, about: the gravest first}
  - use: debate.defend
  - use: debate.rebut
  - use: debate.check-patches

outcomes:
  - use: debate.rework
  - use: debate.patch-first
  - use: debate.proceed

edits:
  - patch: "[f for f in findings if f.patch_holds]"
    hold: true
  - create: battle-test.md
    title: "Battle test: {target.change} — {today}"
    body:
      - 'Verdict: **{"Rework" if outcome == "rework" else "Patch first" if outcome == "patch-first" else "Proceed"}**'
      - heading: Surviving critiques
        findings: f in findings if f.open and not f.merged_into and f.disposition not in ["pending", "future"]
        empty: None.
      - {heading: Conceded patches, findings: f in findings if f.disposition == "pending", empty: None.}
      - {heading: Future work, findings: f in findings if f.disposition == "future", empty: None.}
      - {heading: Recommendation, line: "{meaning}"}
      - when: any(f.patch_holds for f in findings)
        line: The conceded patches that hold wait for `/rebut apply`.
