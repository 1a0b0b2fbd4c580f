version: 2
name: auto-review
description: Critique and simplify a plan within the user's decisions, and rewrite it for their review.
use_for: A written plan, before a person reads it
skill:
  name: auto-review
  when: Use when a written implementation plan is finished and about to go to the user for approval.
authority: change
deadline: 30m

arguments:
  hint: "[plan]"
  target: [file, plan]

seats:
  advocate:
    role: devils-advocate
    stance: >-
      Hunt unstated assumptions, unhandled edge cases, design smells and creeping scope. Check that the
      "Data contract" section pins every seam between the parts.
  simplifier:
    role: devils-advocate
    stance: Hunt what can be cut, what can be merged, and abstraction that nothing needs yet.
  orchestrator: {role: arbiter}

steps:
  - id: rounds
    repeat: 3
    until: not reconcile.send_back
    steps:
      - id: critique
        seats: [advocate, simplifier]
        goal: >-
          Propose changes to this plan from your stance. The user's decisions are constraints. If anything was
          sent back to you, revise it, drop it, or justify it with something the user did not know. Return all
          the proposals that you stand by now.
        non_goals: Rewriting the plan, and wording.
        sees:
          - target
          - The user's decisions: section(target.text, "Decisions")
          - Sent back to you: >-
              [{"proposal": find(findings, s.id).title, "why": s.why}
               for s in previous.reconcile.send_back
               if find(findings, s.id).seat == seat]
        returns:
          proposals:
            ids: AR
            list:
              title: text
              change: {type: text, about: "what to change in the plan, and what goes wrong otherwise"}
              evidence: evidence
              contradicts: {type: text, optional: true, about: "the user's decision that it goes against, if any"}

      - id: reconcile
        seat: orchestrator
        judge: true
        examines: f in findings if f.round == round
        goal: >-
          Send back each proposal that contradicts a decision, quoting the decision and its reason, unless it is
          already justified by something the user did not know. Where two proposals conflict, send each back with
          the other's argument. Send back nothing when the rest can be weighed as it is.
        non_goals: Rewriting the plan, which comes next.
        sees: [target]
        returns:
          send_back:
            list:
              id: {one_of: examined}
              why: {type: text, about: all that its author needs in order to answer}

  - id: rewrite
    seat: orchestrator
    judge: true
    goal: >-
      Rewrite the sections that the sound proposals improve, as if the plan had been written that way. A
      proposal that contradicts a decision goes into "overrides", for the user, and never into the plan.
      Keep the wording of tasks that survive. The referee adds what is still disputed to "Open risks".
    non_goals: The section of the user's decisions, unchanged sections, and any account of this review.
    sees:
      - target
      - Proposals: flatten([c.proposals for c in critique])
      - Still disputed: reconcile.send_back
    returns:
      sections:
        list:
          heading: {type: text, about: "its heading's text, at any level, such as Tasks"}
          line: {range: [1, 1000000], optional: true, about: "that heading's line, if several sections share it"}
          body: {type: text, about: "the whole new section in Markdown; a subsection that you leave out stays as it is"}
      changes: {list: text, about: "one short line for each change made, without ids"}
      overrides: {list: text, about: what the user may want to overrule}
      unsalvageable: {type: flag, about: true only if the plan must be started again}
    rules:
      - for: s in report.sections
        let:
          cited: citations(s.body, target.text, [f.id for f in findings])
        require: not cited
        else: 'The section "{s.heading}" cites a critic''s item: {cited}. Write it to stand without this review.'

  - id: handover
    skills: '["memento-2-planning" if rewrite.unsalvageable else "memento-4-human-review"]'

findings:
  - for: p in findings
    disposition:
      dropped: p.round < len(rounds.rounds)
      override: p.contradicts
      open-risk: find(reconcile.send_back, p.id)
      weighed: rewrite

outcomes:
  - name: unsalvageable
    when: rewrite.unsalvageable
    means: The plan goes back to planning.
  - name: overrides
    when: rewrite.overrides or any(p.contradicts and p.disposition in ["override", "unverified"] for p in findings)
    means: The plan is rewritten, and some points are for the user to rule on.
  - name: human-review
    clear: true
    means: The plan is ready for the user's review.

show:
  - 'Taken as your decisions: {headings_for(target.text, "Decisions") or "no section, as none is headed so"}.'
  - &changes
    heading: Changes made
    for: change in rewrite.changes if not rewrite.unsalvageable
    line: "{change}"
    empty: None.
  - &overrides
    heading: For you to rule on
    for: item in rewrite.overrides
    line: "{item}"
  - &contradictions
    heading: Proposed against your decisions, and left out
    for: p in findings if p.contradicts and p.disposition in ["override", "unverified"]
    line: "{p.title}: {p.change} Goes against: {p.contradicts}"

status:
  running: auto-review
  failed: planning
  done: '"planning" if rewrite.unsalvageable else "human-review"'

edits:
  - rewrite: rewrite.sections
    when: not rewrite.unsalvageable
    keep: [Decisions, Auto-review changes]
    tasks: Tasks
    at_most_one: [Open risks, Data contract]
  - extend: Open risks
    when: not rewrite.unsalvageable
    body:
      - for: p in findings if p.disposition == "open-risk"
        line: "{p.title}: {p.change}"
  - replace: Auto-review changes
    body:
      - when: rewrite.unsalvageable
        line: "The review found this plan unsalvageable and left it as it was. {rewrite.changes}"
      - *changes
      - {heading: To check, for: note in unwritten, line: "{note}"}
      - *overrides
      - *contradictions

afterwards:
  - when: handover.found
    say: "Then hand over to the {first(handover.found).name} skill."
  - when: not handover.found
    say: Then ask the user to approve, revise or reject the plan. Silence is not approval.
