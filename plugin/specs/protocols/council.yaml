version: 2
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
  options: {mode: {one_of: [read-only, propose, change], default: read-only}}

seats:
  critic: {role: devils-advocate}
  arbiter: {role: arbiter, model: opus}
  refuter: {role: proponent, stance: You owe the target nothing. A finding that you cannot break should stand.}
  writer: {role: proponent}
  checker: {role: arbiter}

shapes:
  place:
    name: name
    owns: {list: text, min: 1, about: its dimensions}
    replaces: {list: {one_of: [fidelity, domain, failure, proof, alternatives]}, optional: true, about: those that its own stand in for}
    question: {type: text, about: one sentence on what it alone decides}
    lens: {type: text, optional: true}
    rubrics: {list: text, optional: true, about: rubric skills that the user or repository names}
  ruling:
    ruling: {verdicts: {accept: accepted, merge: merged, reject: rejected, unresolved: unresolved}, about: unresolved marks a disputed fact}
    reason: text
    into: {one_of: examined, needed_if: 'ruling == "merge"'}
  refutation:
    verdict: {verdicts: {refuted: refuted, standing: null}}
    argument: text
    evidence: {type: evidence, needed_if: 'verdict == "refuted"'}

steps:
  - id: case
    ask: lead
    goal: >-
      Write the case neutrally, with no hint of the answer you expect, and seat it. Stakes and independent
      questions set the number of seats, not the target's size. Give each of fidelity, domain, failure, proof
      and alternatives to exactly one seat, or replace it with a dimension that suits the task better. A lens
      that the user named goes to the nearest seat.
    sees: [target, {The user's words: args.words}]
    returns:
      question: text
      aim: text
      aim_may_be_challenged: {type: flag, about: "if false, critics ask only whether the target meets it"}
      deliverable: {type: text, about: "what is to be delivered, to whom"}
      scope: text
      givens: {list: text, about: "facts, the user's decisions, success criteria"}
      sources: {list: text}
      doubts: {list: text}
      seating: {list: place, min: 3, max: 5}
      maker: {type: text, optional: true, about: a named skill for the writer}
      orchestrator: {type: text, optional: true, about: a named skill for you}
    rules:
      - for: dimension in ["fidelity", "domain", "failure", "proof", "alternatives"] + flatten([s.owns for s in report.seating])
        require: len([s for s in report.seating if dimension in s.owns + s.replaces]) == 1
        else: Exactly one seat must own "{dimension}".
      - require: distinct([s.name for s in report.seating] + ["arbiter", "refuter", "writer", "checker", "lead"])
        else: Each seat needs a name of its own, and not arbiter, refuter, writer, checker or lead.

  - {id: companions, skills: "flatten([s.rubrics for s in case.seating]) + [case.maker, case.orchestrator]"}
  - {id: no-companion, when: companions.missing, stop: "a companion skill is not installed: {companions.missing}"}

  - id: critique
    seat: critic
    for: s in case.seating
    max: 5
    name: s.name
    after: [no-companion]
    sealed: true
    goal: >-
      Answer your seat's question about this case, and report every fault that you find in what your seat owns.
      If the aim may not be challenged, ask only whether the target meets it.
    sees:
      - &case {Case: 'pick([case], "question", "aim", "aim_may_be_challenged", "deliverable", "scope", "givens", "sources", "doubts")'}
      - Your seat: pick([s], "owns", "question", "lens")
      - Rubrics to apply: "[c for c in companions.found if c.name in s.rubrics]"
      - target
    returns:
      answer: {type: text, about: "to your question, in a few sentences"}
      findings: {list: finding, ids: F, about: the gravest first}
      counter_case: {type: text, about: the best case against your own answer}
      doubts: {list: text, about: each with what would settle it}
      do: {list: text}
      leave_alone: {list: text}

  - id: arbitrate
    seat: arbiter
    judge: true
    when: true
    examines: f in findings if f.serious
    goal: >-
      Rule on each finding, checking its claim for yourself. Weigh evidence, not heads: a plausible concern that
      one critic raised stays. Merge only true duplicates. Where a seat is missing, say what nobody looked at.
    sees:
      - *case
      - target
      - Reports: pick(critique, "answer", "counter_case", "doubts", "do", "leave_alone")
      - Advisory findings: pick([f for f in findings if not f.serious], "title", "failure")
      - Missing seats: pick([s for s in case.seating if s.name in missing], "name", "owns", "question")
    returns:
      rulings: {one_per: examined, of: ruling}
      recommendation: {type: text, about: "what to do, in order of priority", shown: Recommendation}
      tradeoffs: {type: text, shown: Trade-offs}
      keep: {type: text, about: what is sound and should stay, shown: Keep}
      next_check: {type: text, about: the one check that would settle most, shown: Proof still owed}

  - id: refute
    seat: refuter
    examines: f in findings if f.disposition == "unresolved" or f.blocking
    goal: >-
      Try to refute each finding. Walk its failure step by step through the target and the project, looking
      for the guard, fact or limit that stops it. It is refuted only if you can quote that; otherwise it stands.
    sees: [target]
    returns: {refutations: {one_per: examined, of: refutation}}

  - id: overrule
    ask: lead
    examines: f in findings if f.history and f.disposition != "refuted"
    goal: The arbiter's rulings stand unless you can quote evidence against one. Usually the list is empty.
    returns:
      overrules:
        list: {id: {one_of: examined}, ruling: {verdicts: {accept: accepted, reject: rejected}}, reason: text, evidence: evidence}

  - id: write
    seat: writer
    when: examined and args.mode != "read-only" and target.paths and not missing
    examines: f in findings if f.disposition == "accepted"
    goal: Mend these findings with the smallest patches that do it. Leave out any that a patch cannot mend.
    sees:
      - *case
      - target
      - Recommendation: pick([arbitrate], "recommendation", "keep")
      - Skill to follow: "[c for c in companions.found if c.name == case.maker]"
    returns: {patches: {max: 30, list: {id: {one_of: examined}, patch: patch}}}

  - id: check
    seat: checker
    judge: true
    when: examined and args.mode == "change"
    examines: f in findings if f.patch
    goal: Say whether the target, with these patches, mends the findings and keeps to the case's aim, scope and givens.
    sees: [*case, target]
    returns: {holds: flag, reason: text}

show:
  - {when: check, line: 'The patches {"pass" if check.holds else "fail"} the check against the case. {check.reason}'}
  - heading: Changes
    for: f in findings if check.holds and f.disposition in ["accepted", "patched"]
    line: '{f.id}: {"patched at " + f.patched_at if f.patched_at else "not patched, or only in part"}'
  - heading: Deciding reasons
    for: f in findings if f.reason
    line: '{f.id}, {f.disposition}{" (the lead overruled the arbiter)" if f.decided_by == "lead" else ""}: {f.reason}'

edits:
  - {patch: write.patches, hold: not check.holds}

afterwards:
  - {when: case.orchestrator, say: "Then go on with the {case.orchestrator} skill."}
