version: 2
name: second-opinion
description: Review every line, hunt for what that missed, then test, correct and rank the findings.
use_for: "Any file, diff or question: start here"
command: second-opinion
authority: read-only
deadline: 60m

arguments:
  hint: "[target] [--effort low|normal|high] [--against PLAN]"
  target: [diff, files, text]
  options:
    effort: {one_of: [low, normal, high], default: normal}
    against: {document: true}

seats:
  reviewer: {role: devils-advocate}
  sweeper: {role: devils-advocate, fresh: true}
  auditor: {role: devils-advocate}
  refuter: {role: proponent, stance: You owe the target nothing. A finding that you cannot break should stand.}

steps:
  - id: review
    seat: reviewer
    parts: null if args.effort == "low" else 250 if args.effort == "high" else 600
    sealed: true
    goal: >-
      Find everything that is wrong with this. You answer for every line that you are shown. In code, follow each
      changed function to its callers and callees, find where the job of each removed line is now done, and try
      failure, a second call, empty input and two at once. In a document, check each claim about the project, each
      step's order and way back, and what a builder would need and not find. The team's rules count too.
    sees:
      - target
      - The user's question: args.words
    returns:
      findings: {list: finding, ids: F, about: the gravest first}
      answer: {type: text, optional: true, about: "if the user asked a question, the answer in a few sentences"}
      doubts: {list: text, optional: true, about: what you suspect and could not settle}

  - id: sweep
    seat: sweeper
    parts: null
    when: args.effort != "low"
    goal: >-
      Others have reviewed this, and reviewers always miss some real defects. Find those. Start where no finding
      stands, and where one file or section relies on another.
    non_goals: Repeating or checking what was found.
    sees:
      - target
      - The user's question: args.words
      - Found so far: '[{"title": f.title, "at": pick(f.evidence, "path", "line")} for f in findings]'
    returns:
      findings: {list: finding, ids: F, about: the gravest first}

  - id: against
    seat: auditor
    parts: null
    when: args.against
    sealed: true
    goal: >-
      Hold this work against its plan. Go through the plan promise by promise, and look for each in the target and
      then in the project; a ticked box shows nothing. Then go through the target, and find each piece's place in the
      plan. Report what was promised and is missing, what was built and never planned, and what goes against a
      decision. Quote the plan for what is missing, the target for what is unplanned, and both for a contradiction.
    non_goals: Bugs, which others look for. Whether the plan is good. Detail that a plan leaves to its builder, and work that it puts off.
    sees:
      - target
      - The plan: args.against
    returns:
      findings:
        ids: P
        about: the gravest first
        list:
          title: {type: text, about: the claim in one line}
          kind: {one_of: [missing, unplanned, contradicts]}
          severity:
            one_of: [blocking, material, advisory]
            about: >-
              blocking: it defeats the plan's purpose; material: whoever approved the plan would hold the work back
              for it; advisory: anything else that is real
          failure: {type: text, about: "what the plan says, what the work does, and who is affected"}
          evidence: evidence
          fix: {type: fix, optional: true, about: "what to change, in the work or in the plan"}

  - id: refute
    seat: refuter
    examines: f in findings if f.serious or args.effort == "high"
    goal: >-
      These findings were gathered generously, and you decide what the reader sees first. Walk each failure through
      the target and the project. It is refuted only if you can quote what stops it. Correct a claim that is partly
      wrong, and merge findings that one change would fix. Then hold each severity to its meaning: a failure that
      needs unusual input or set-up, that harms little or that was there before this work is advisory, however
      real. Rank what stands by harm and likelihood together.
    sees: [target]
    returns:
      refutations:
        one_per: examined
        of:
          verdict: {verdicts: {refuted: refuted, standing: standing}}
          argument: {type: text, about: a sentence or two}
          severity:
            one_of: [blocking, material, advisory]
            optional: true
            about: "only to correct it. blocking: it defeats the work's purpose; material: a careful maintainer would hold the work back"
          evidence: {type: evidence, needed_if: 'verdict == "refuted"', about: also needed to lower a severity}
          into: {one_of: examined, optional: true, about: "its twin, if it has one"}
          title: {type: text, optional: true, about: only to correct it}
          failure: {type: text, optional: true, about: only to correct it}
          fix: {type: fix, optional: true, about: if it has none or a wrong one}
      ranking: {list: {one_of: examined}, optional: true, about: what matters most first}

show:
  - for: r in review if r.answer
    line: "The answer of {r.seat}, before its findings were tested: {r.answer}"
  - heading: Doubts
    for: doubt in flatten([r.doubts for r in review])
    line: "{doubt}"
