version: 1
name: plain
description: One reviewer, one call, and nothing that tests its findings.
command: plain
authority: read-only

arguments:
  hint: <files>
  target: [files]

seats:
  reviewer: {role: plain-reviewer}

shapes:
  finding:
    title: text
    severity: {one_of: [blocking, material, advisory]}
    failure: {type: text, about: what goes wrong}
    evidence: evidence

steps:
  - id: review
    seat: reviewer
    goal: Review the target, and report any problems.
    sees: [target]
    returns:
      findings: {list: finding, max: 20, ids: F}

outcomes:
  - name: blocked
    when: any(f.blocking for f in findings)
    means: The reviewer found a blocker.
  - name: clear
    clear: true
    means: The reviewer found no blocker.
