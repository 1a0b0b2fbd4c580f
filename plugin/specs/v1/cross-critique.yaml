version: 1
name: cross-critique
description: Have the authors of rival proposals critique each other, then weigh what is left.
use_for: Rival proposals that really disagree
skill:
  name: cross-critique
  when: Use when independent proposals disagree on a costly decision. Not for a checkable fact, or when they agree.
authority: read-only
deadline: 30m

arguments:
  hint: <question, or proposal files> [--run RUN]
  target: [run, files, text, nothing]

seats:
  author: {role: research-agent}

shapes:
  verdict:
    rivals:
      one_per: "[r.label for r in field.proposals if r.label != p.label]"
      key: label
      of:
        pros: {list: text}
        cons: {list: text}
    changed: {type: flag, about: whether your view changed}
    why: {type: text, about: "what changed it, or why nothing did"}
    ranking:
      list: {one_of: "[r.label for r in field.proposals]"}
      about: every label, your own too, best first
    confidence: {one_of: [low, medium, high]}

steps:
  - id: frame
    ask: lead
    goal: >-
      State the question and the criteria. If rival proposals exist already (in the target, or from subagents of
      this conversation), give them as "proposals", cut to recommendation and reasoning in their authors' words.
      Otherwise give three different "stances" or options, and round one is run here.
    sees: [target]
    returns:
      question: text
      criteria: {list: text, min: 1}
      stances: {list: text, min: 3, max: 3, optional: true}
      proposals:
        optional: true
        max: 5
        list:
          recommendation: text
          reasoning: text
          agent: {type: name, optional: true, about: "its author's agent id, if a subagent wrote it"}
      independent: {type: flag, needed_if: proposals, about: false if any author saw another's work}
    rules:
      - require: not (report.stances and report.proposals)
        else: Give stances or proposals, not both.
      - require: distinct(report.stances) and distinct([p.agent for p in report.proposals if p.agent])
        else: Each stance, and each author, must be different.

  - id: propose
    seat: author
    for: stance in frame.stances
    max: 3
    sealed: true
    goal: Make the strongest honest proposal from your stance, and hold it against each criterion.
    non_goals: Surveying the other options, which have authors of their own.
    sees:
      - Question: frame.question
      - Criteria: frame.criteria
      - Your stance: stance
    returns:
      recommendation: text
      reasoning: {type: text, about: with the facts that it rests on and where you found them}

  - id: field
    let:
      proposals: labelled(propose or frame.proposals)
      fair: len(field.proposals) >= 2 and (any(propose) or frame.independent)

  - id: triage
    ask: lead
    when: field.fair
    goal: Say whether these proposals really disagree, on a matter of judgement that a look-up would not settle.
    sees:
      - Proposals: pick(field.proposals, "label", "recommendation", "reasoning")
    returns:
      disagreement: {one_of: [real, none, checkable-fact]}
      reason: text

  - id: critique
    seat: author
    for: p in field.proposals
    max: 5
    name: p.seat
    adopt:
      agent: p.agent
      recap: pick([p], "recommendation", "reasoning")
    when: triage.disagreement == "real"
    goal: >-
      Others answered the same question without seeing your proposal. Give each rival its real strengths and
      its real weaknesses against the criteria, then rank them all. Changing your mind for a reason is a good result.
    non_goals: Restating your own proposal.
    sees:
      - Question: frame.question
      - Criteria: frame.criteria
      - Your label: p.label
      - Rivals: pick([r for r in field.proposals if r.label != p.label], "label", "recommendation", "reasoning")
    returns: verdict
    rules:
      - require: distinct(report.ranking) and len(report.ranking) == len(field.proposals)
        else: The ranking must hold every label once.

  - id: follow-up
    seat: author
    for: p in [c.item for c in critique if not all(r.pros and r.cons for r in c.rivals)]
    max: 5
    name: first([c.seat for c in critique if c.item.label == p.label])
    goal: >-
      Your reply was thin. For each rival named here, say what it does better than yours and where it would
      fail. Send your whole report again.
    sees:
      - Rivals that lack pros or cons: >-
          [r.label for r in first([c for c in critique if c.item.label == p.label]).rivals
           if not (r.pros and r.cons)]
    returns: verdict
    rules:
      - require: distinct(report.ranking) and len(report.ranking) == len(field.proposals)
        else: The ranking must hold every label once.

  - id: round-two
    let:
      replies: "[first([f for f in follow_up if f.seat == c.seat]) or c for c in critique]"
      non_convergent: "[c.item.label for c in round_two.replies if not all(r.pros and r.cons for r in c.rivals)]"

  - id: synthesis
    ask: lead
    when: critique
    goal: Weigh the proposals by the evidence in these critiques, not by their votes.
    sees:
      - Criteria: frame.criteria
      - Proposals: pick(field.proposals, "label", "recommendation")
      - Critiques: >-
          [{"author": c.item.label, "rivals": c.rivals, "changed": c.changed, "why": c.why,
            "ranking": c.ranking, "confidence": c.confidence} for c in round_two.replies]
      - Non-convergent authors: round_two.non_convergent
    returns:
      winner: {one_of: "[p.label for p in field.proposals]"}
      recommendation: text
      objections:
        one_per: "[p.label for p in field.proposals]"
        key: label
        of:
          objection: {type: text, about: the worst one against this proposal}
          decisive: flag
      criteria:
        one_per: frame.criteria
        key: criterion
        of:
          assessment: {type: text, about: how the winner does on it}
      disputed: {list: text, about: where the authors still disagree}
      unknown: {list: text}
      confidence: {one_of: [low, medium, high]}

outcomes:
  - name: refused
    when: not field.fair
    means: This needs two or more proposals whose authors did not see each other's work. Run a fresh first round.
  - name: not-needed
    when: triage.disagreement != "real"
    clear: true
    means: A second round would add nothing.
  - name: unresolved
    when: synthesis.disputed or any(o.decisive and o.label == synthesis.winner for o in synthesis.objections)
    means: A disagreement or a decisive objection remains.
  - name: converged
    clear: true
    means: One proposal stands, with no decisive objection.

show:
  - when: triage and not critique
    line: "{triage.reason}"
  - when: synthesis
    line: "Recommendation ({synthesis.winner}, {synthesis.confidence} confidence): {synthesis.recommendation}"
  - heading: Who changed their mind
    for: c in round_two.replies if c.changed
    line: "{c.item.label}: {c.why}"
  - heading: Options
    for: p in field.proposals
    let:
      worst: first([o for o in synthesis.objections if o.label == p.label])
    columns:
      Label: "{p.label}"
      Proposal: "{p.recommendation}"
      Worst objection: "{worst.objection}"
      Decisive: "{worst.decisive}"
  - heading: The winner against the criteria
    for: c in synthesis.criteria
    line: "{c.criterion}: {c.assessment}"
  - heading: Still disputed or unknown
    for: point in synthesis.disputed + synthesis.unknown
    line: "{point}"
  - when: round_two.non_convergent
    line: "Non-convergent after one follow-up, so their critique has gaps: {round_two.non_convergent}."
