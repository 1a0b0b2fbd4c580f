version: 1
name: borrower
command: borrower
description: An example from the manual.
authority: read-only
steps:
  - use: debate.attack
    goal: Find what would make this migration lose data.
  - use: debate.defend
findings:
  - for: c in attack.critiques
    let:
      verdict: find(defend.responses, c.id).verdict
    disposition:
      patched: c.id in patched
      stalemate: verdict == "stalemate"
outcomes:
  - {name: open, when: any(f.open for f in findings), means: Something stands.}
  - {name: done, clear: true, means: Done.}
