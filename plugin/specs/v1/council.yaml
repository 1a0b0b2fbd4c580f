version: 1
name: council
description: Seat three to five sealed critics and an arbiter on a case, and try to refute what blocks it.
use_for: A consequential or many-sided case
command: council
skill:
  name: adversarial-council
  when: Use when the user asks for a council on a consequential or many-sided decision, design or diff.
  user_only: true
  references: [companion-skills.md]
  codex:
    display_name: Adversarial council
    short_description: Sealed critics, an arbiter and a refuter on one case
    default_prompt: Use $adversarial-council to review this before I commit to it.
authority: {option: mode}
deadline: 45m

arguments:
  hint: <question, files or --diff> [--mode read-only|propose|change]
  target: [diff, files, text]
  options:
    mode: {one_of: [read-only, propose, change], default: read-only}

seats:
  critic: {role: devils-advocate}
  arbiter: {role: arbiter, model: opus}
  refuter:
    role: proponent
    stance: You owe the target nothing. A finding that you cannot break should stand.
  writer: {role: proponent}
  checker: {role: arbiter}

shapes:
  finding:
    title: {type: text, about: the claim in one line}
    severity:
      one_of: [blocking, material, advisory]
      about: blocking defeats the aim, material weakens it, advisory is optional
    failure: {type: text, about: "who does what, and what breaks"}
    evidence: evidence
  opinion:
    answer: {type: text, about: "to your question, in a few sentences"}
    findings: {list: finding, max: 10, ids: F, about: most serious first}
    counter_case: {type: text, about: the best case against your own answer}
    doubts: {list: text, about: each with what would settle it}
    do: {list: text}
    leave_alone: {list: text}

steps:
  - id: case
    ask: lead
    goal: >-
      Write the case neutrally, with no hint of the answer you expect, and seat it. Stakes and independent
      questions set the number of seats, not the target's size. Give each of fidelity, domain, failure, proof
      and alternatives to exactly one seat, or replace it with a dimension that suits the task better. A lens
      that the user named goes to the nearest seat.
    sees:
      - target
      - The user's words: args.words
    returns:
      question: text
      aim: text
      aim_may_be_challenged: {type: flag, about: "if false, critics ask only whether the target meets it"}
      deliverable: {type: text, about: "what is to be delivered, to whom"}
      scope: text
      givens: {list: text, about: "facts, the user's decisions, success criteria"}
      sources: {list: text}
      doubts: {list: text}
      seating:
        min: 3
        max: 5
        list:
          name: name
          owns: {list: text, min: 1, about: its dimensions}
          replaces:
            list: {one_of: [fidelity, domain, failure, proof, alternatives]}
            optional: true
            about: standard dimensions that its own stand in for
          question: {type: text, about: one sentence on what it alone decides}
          lens: {type: text, optional: true}
          rubrics: {list: text, optional: true, about: rubric skills that the user or repository names}
      maker: {type: text, optional: true, about: a named skill for the writer}
      orchestrator: {type: text, optional: true, about: a named skill for you}
    rules:
      - for: dimension in ["fidelity", "domain", "failure", "proof", "alternatives"]
        require: any(dimension in s.owns + s.replaces for s in report.seating)
        else: No seat owns "{dimension}".
      - for: dimension in flatten([s.owns + s.replaces for s in report.seating])
        require: len([s for s in report.seating if dimension in s.owns + s.replaces]) == 1
        else: More than one seat owns "{dimension}".
      - require: distinct([s.name for s in report.seating] + ["arbiter", "refuter", "writer", "checker", "lead"])
        else: Each seat needs a name of its own, and not arbiter, refuter, writer, checker or lead.

  - id: brief
    let:
      case: >-
        first(pick([case], "question", "aim", "aim_may_be_challenged", "deliverable", "scope", "givens",
                   "sources", "doubts"))

  - id: companions
    skills: flatten([s.rubrics for s in case.seating]) + [case.maker, case.orchestrator]

  - id: no-companion
    when: companions.missing
    stop: "a companion skill is not installed: {companions.missing}"

  - id: critique
    seat: critic
    for: s in case.seating
    max: 5
    name: s.name
    after: [no-companion]
    sealed: true
    goal: >-
      Answer your seat's question about this case. If the aim may not be challenged, ask only whether the
      target meets it.
    non_goals: Dimensions that your seat does not own.
    sees:
      - Case: brief.case
      - Your seat: first(pick([s], "owns", "question", "lens"))
      - Rubrics to apply: "[c for c in companions.found if c.name in s.rubrics]"
      - target
    returns: opinion

  - id: raised
    let:
      findings: flatten([c.findings for c in critique])
      serious: '[f for f in raised.findings if f.severity != "advisory"]'

  - id: arbitrate
    seat: arbiter
    judge: true
    goal: >-
      Rule on each blocking or material finding, checking its claim for yourself. Weigh evidence, not heads:
      a plausible concern that one critic raised stays. Merge only true duplicates. Where a seat is missing,
      say what nobody looked at.
    non_goals: Findings of your own.
    sees:
      - Case: brief.case
      - target
      - Reports: pick(critique, "answer", "findings", "unverified", "counter_case", "doubts", "do", "leave_alone")
      - Missing seats: pick([s for s in case.seating if s.name in missing], "name", "owns", "question")
    returns:
      rulings:
        one_per: raised.serious
        of:
          ruling: {one_of: [accept, merge, reject, unresolved], about: unresolved marks a disputed fact}
          reason: text
          into: {one_of: "[f.id for f in raised.serious]", needed_if: 'ruling == "merge"'}
      recommendation: {type: text, about: "what to do, in order of priority"}
      tradeoffs: text
      keep: {type: text, about: what is sound and should stay}
      next_check: {type: text, about: the one check that would settle most}
    rules:
      - for: r in report.rulings if r.ruling == "merge"
        require: >-
          find(report.rulings, r.into).ruling in ["accept", "unresolved"]
          and find(raised.serious, r.into).severity in ["blocking", find(raised.serious, r.id).severity]
        else: Merge {r.id} into a finding that is at least as severe, and accepted or unresolved.

  - id: contested
    let:
      findings: >-
        [f for f in raised.serious
         if find(arbitrate.rulings, f.id).ruling == "unresolved"
         or find(arbitrate.rulings, f.id).ruling == "accept" and f.severity == "blocking"]

  - id: refute
    seat: refuter
    when: contested.findings
    goal: >-
      Try to refute each finding. Walk its failure step by step through the target and the project, looking
      for the guard, fact or limit that stops it. It is refuted only if you can quote that; otherwise it stands.
    non_goals: New findings, fixes, and arguing about severity.
    sees:
      - target
      - Findings: contested.findings
    returns:
      refutations:
        one_per: contested.findings
        of:
          verdict: {one_of: [refuted, standing]}
          argument: text
          evidence: {type: evidence, needed_if: 'verdict == "refuted"'}

  - id: tested
    let:
      refuted: '[r.id for r in refute.refutations if r.verdict == "refuted" and r.verified]'

  - id: overrule
    ask: lead
    when: raised.serious
    after: [refute]
    goal: The arbiter's rulings stand unless you can quote evidence against one. Usually the list is empty.
    sees:
      - Rulings: >-
          [{"id": r.id, "title": find(raised.serious, r.id).title, "ruling": r.ruling, "reason": r.reason}
           for r in arbitrate.rulings if r.id not in tested.refuted]
    returns:
      overrules:
        list:
          id: {one_of: "[f.id for f in raised.serious]"}
          ruling: {one_of: [accept, reject]}
          reason: text
          evidence: evidence

  - id: final
    let:
      rulings: "[find([o for o in overrule.overrules if o.verified], r.id) or r for r in arbitrate.rulings]"
      accepted: >-
        [f for f in raised.serious if find(final.rulings, f.id).ruling == "accept" and f.id not in tested.refuted]

  - id: write
    seat: writer
    when: args.mode != "read-only" and final.accepted and target.paths and not missing
    goal: Mend the accepted findings with the smallest patches that do it. Leave out any that a patch cannot mend.
    non_goals: Reopening the rulings, and improvements that nobody asked for.
    sees:
      - Case: brief.case
      - target
      - Accepted findings: final.accepted
      - Recommendation: pick([arbitrate], "recommendation", "keep")
      - Skill to follow: "[c for c in companions.found if c.name == case.maker]"
    returns:
      patches:
        max: 30
        list:
          id: {one_of: "[f.id for f in final.accepted]"}
          patch: patch

  - id: check
    seat: checker
    judge: true
    when: write.patches and args.mode == "change"
    goal: Say whether the target, with these patches, mends the findings and keeps to the case's aim, scope and givens.
    sees:
      - Case: brief.case
      - target
      - Accepted findings: final.accepted
      - Patches: write.patches
    returns:
      holds: flag
      reason: text

findings:
  - for: f in raised.findings
    let:
      ruled: find(final.rulings, f.id)
    disposition:
      advisory: f.severity == "advisory"
      refuted: f.id in tested.refuted or ruled.ruling == "merge" and ruled.into in tested.refuted
      rejected: ruled.ruling == "reject" or ruled.ruling == "merge" and find(final.rulings, ruled.into).ruling == "reject"
      merged: ruled.ruling == "merge"
      unresolved: ruled.ruling == "unresolved"
      accepted: ruled.ruling == "accept"

outcomes:
  - name: blocked
    when: any(f.blocking for f in findings)
    means: A blocking finding was neither rejected nor refuted.
  - name: concerns
    when: any(f.severity == "material" and f.open for f in findings)
    clear: true
    means: Nothing blocks, but material findings stand.
  - name: clear
    clear: true
    means: No blocking or material finding stands.

show:
  - when: arbitrate
    line: "Recommendation: {arbitrate.recommendation}"
  - when: arbitrate
    line: "Trade-offs: {arbitrate.tradeoffs}"
  - when: arbitrate
    line: "Keep: {arbitrate.keep}"
  - when: arbitrate
    line: "Proof still owed: {arbitrate.next_check}"
  - when: check
    line: 'The patches {"pass" if check.holds else "fail"} the check against the case. {check.reason}'
  - heading: Changes
    for: f in findings if check.holds and f.disposition == "accepted"
    line: '{f.id}: {"patched at " + f.patched_at if f.patched_at else "not patched, or only in part"}'
  - heading: Deciding reasons
    for: r in final.rulings
    let:
      overruled: find([o for o in overrule.overrules if o.verified], r.id)
    line: >-
      {r.id}, {"refuted" if r.id in tested.refuted else r.ruling}{" (the lead overruled the arbiter)" if overruled else ""}:
      {find(refute.refutations, r.id).argument if r.id in tested.refuted else r.reason}

edits:
  - patch: write.patches
    hold: not check.holds

afterwards:
  - when: case.orchestrator
    say: "Then go on with the {case.orchestrator} skill."
