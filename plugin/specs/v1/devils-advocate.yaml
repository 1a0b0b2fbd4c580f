version: 1
name: devils-advocate
description: Have three blind critics try to beat a proposal, and rank their alternatives against it.
use_for: A proposed fix or approach that nobody has compared with another
command: contract
skill:
  name: devils-advocate
  when: >-
    Use when a plan, fix or recommendation is about to drive edits or decisions. Not for a trivial edit,
    an approach the user named, or a choice already compared.
authority: read-only
deadline: 20m

arguments:
  hint: "[proposal or file]"
  target: [file, text, nothing]

seats:
  pragmatist:
    role: research-agent
    stance: Find the cheapest way to the goal, with the least code, time and new machinery.
  paranoid:
    role: research-agent
    stance: Find the safest way to the goal, with the smallest blast radius and the easiest way back.
  architect:
    role: research-agent
    stance: Find the right level of abstraction. Try solving it one level up, and one level down.
  synthesizer: {role: arbiter, fresh: true}
  boundary-verifier: {role: research-agent, fresh: true}

steps:
  - id: frame
    ask: lead
    goal: >-
      State the proposal in the target or, with none, the one last made in this conversation. Use plain prose,
      and leave out the proposer's reasons, who proposed it, and the file it came from.
    sees: [target]
    returns:
      proposal: {type: text, about: what would be done}
      goal: {type: text, about: "what it is meant to achieve, whatever the means"}
    rules:
      - require: not target.path or target.path not in report.proposal + report.goal
        else: Leave out the path of the file, so that the critics cannot read the proposer's reasons.

  - id: critique
    seats: [pragmatist, paranoid, architect]
    sealed: true
    goal: >-
      Offer the one alternative that best reaches the goal from your stance. If nothing beats the proposal,
      give your best attempt and call it weak.
    non_goals: Listing the proposal's flaws, or offering several alternatives.
    sees:
      - Proposal: frame.proposal
      - Goal: frame.goal
    returns:
      alternative: {type: text, about: concrete enough to start on}
      tradeoff: {type: text, about: what it gives up against the proposal}
      strength: {one_of: [weak, medium, strong], about: your confidence that it beats the proposal}

  - id: options
    let:
      names: '["original"] + [c.seat for c in critique]'

  - id: ranking
    repeat: 3
    until: not overridden.conditions
    steps:
      - id: synthesis
        seat: synthesizer
        judge: true
        goal: >-
          Score the original and each alternative, say which are really one approach, and recommend one. Weigh
          the dimensions as this domain demands. A broken condition, if any is listed, was found in the code:
          rank with it in mind.
        non_goals: Inventing a further option, or blending them.
        sees:
          - Goal: frame.goal
          - The option "original": frame.proposal
          - The other options, named by seat: critique
          - Broken conditions: >-
              [{"option": r.synthesis.recommendation, "conditions": r.overridden.conditions} for r in ranking.rounds]
        returns:
          scores:
            one_per: options.names
            key: option
            about: higher is better on every scale, so a cheap, safe option scores 5 on cost and risk
            of:
              cost: {range: [1, 5]}
              risk: {range: [1, 5]}
              scope_fit: {range: [1, 5]}
              goal_fit: {range: [1, 5]}
          same:
            list: {list: {one_of: options.names}}
            about: groups of options that are one approach in other words
          recommendation: {one_of: options.names}
          rationale: text
          dissent_note: {type: text, optional: true, about: the best case for an option that you passed over}
          no_boundary:
            type: text
            optional: true
            about: "only if the winner touches nothing else, or rests on a fixed point outside the project: why"
        rules:
          - require: distinct(flatten(report.same))
            else: The groups in "same" must be disjoint.
          - let:
              group: group_of(report.same, report.recommendation)
            require: report.dissent_note or len([c for c in critique if c.strength == "strong" and c.seat not in group]) < 2
            else: Two strong critics stand outside your recommendation, so give their best case in "dissent_note".

      - id: tally
        let:
          group: group_of(synthesis.same, synthesis.recommendation)
          dissent: len([c for c in critique if c.strength == "strong" and c.seat not in tally.group]) >= 2
          convergence: >-
            synthesis.recommendation != "original" and len([c for c in critique if c.seat in tally.group]) >= 2

      - id: boundary
        seat: boundary-verifier
        when: tally.convergence and not tally.dissent and not synthesis.no_boundary
        goal: >-
          Check that the recommended approach fits what surrounds it. Read its caller (upstream), its consumer
          (downstream) and whatever interleaves it with its siblings (pipeline), looking for ordering, threaded
          state and assumed adjacency.
        non_goals: Judging the idea again.
        sees:
          - Goal: frame.goal
          - Approach it replaces: frame.proposal
          - Recommended approach: first([c.alternative for c in critique if c.seat == synthesis.recommendation])
        returns:
          boundaries:
            one_per: '["upstream", "downstream", "pipeline"]'
            key: kind
            of:
              holds: flag
              condition: {type: text, about: what must be true at this boundary}
              evidence: evidence

      - id: overridden
        let:
          conditions: "[b for b in boundary.boundaries if not b.holds or not b.verified]"

outcomes:
  - name: dissent
    when: tally.dissent
    means: Two or more strong critics stand outside the recommendation. Do not act until the user has chosen.
  - name: proceed
    when: synthesis.recommendation == "original"
    clear: true
    means: No alternative beat the original.
  - name: escalated
    when: overridden.conditions
    means: The winner broke a boundary in all three rankings. The user must weigh the conditions.
  - name: alternative
    means: Another approach ranks higher. Show it to the user before acting.

show:
  - when: synthesis
    line: "Recommended: {synthesis.recommendation}. {synthesis.rationale}"
  - heading: Options (5 is best on every scale)
    for: s in synthesis.scores
    columns:
      Option: "{s.option}"
      Cost: "{s.cost}"
      Risk: "{s.risk}"
      Scope fit: "{s.scope_fit}"
      Goal fit: "{s.goal_fit}"
  - heading: Alternatives
    for: c in critique
    line: "{c.seat} ({c.strength}): {c.alternative}"
  - heading: What each gives up
    for: c in critique
    line: "{c.seat}: {c.tradeoff}"
  - when: synthesis.dissent_note
    line: "Dissent note: {synthesis.dissent_note}"
  - when: boundary
    line: 'Boundary check: {"OVERRIDE" if overridden.conditions else "CONFIRMED"}.'
  - when: tally.convergence and not tally.dissent and synthesis.no_boundary
    line: "Boundary check: skipped. {synthesis.no_boundary}"
  - heading: Conditions that did not hold
    for: b in flatten([r.overridden.conditions for r in ranking.rounds])
    line: '{b.kind}: {b.condition}{"" if b.verified else " (its quote did not hold)"}'
