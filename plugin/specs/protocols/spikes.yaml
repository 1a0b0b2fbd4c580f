version: 2
name: spikes
description: Run time-boxed experiments side by side against a spec's pass criteria, and append the verdict.
use_for: A question that only an experiment can settle
command: spikes
authority: change
builds: true
deadline: 90m

arguments:
  hint: <spec> [| name, name…]
  target: [file]
  ask: Which spec holds the spikes?
  after_bar: names

seats:
  runner: {role: spike-runner, model: sonnet}

steps:
  - id: frame
    ask: lead
    goal: >-
      List the spikes in the target (if any are named, only those, under those names), each with the pass criteria
      that the target states for it, quoted. If it states none, report that you are blocked.
    sees:
      - target
      - Named by the user: args.names
    returns:
      spikes:
        min: 1
        max: 5
        list:
          name: name
          question: text
          minutes: {range: [1, 60], about: its time box}
          criteria:
            min: 1
            list:
              criterion: text
              evidence: evidence
    rules:
      - require: distinct([s.name for s in report.spikes] + ["lead"])
        else: Each spike needs a name of its own.
      - for: s in report.spikes
        require: >-
          all(c.verified and first(c.evidence).path == target.path for c in s.criteria)
          and distinct([c.criterion for c in s.criteria])
        else: The criteria of "{s.name}" must differ, and each must be quoted from the spec.

  - id: ground
    snapshot:
      watch: '["sandbox/" + s.name for s in frame.spikes]'

  - id: chosen
    let:
      spikes: '[s for s in frame.spikes if "sandbox/" + s.name not in ground.present]'
      refused: '[s.name for s in frame.spikes if "sandbox/" + s.name in ground.present]'
      omitted: unlisted(args.names, [s.name for s in frame.spikes])
      folders: '["sandbox/" + s.name for s in chosen.spikes]'
      plans: '[folder + "/PLAN.md" for folder in chosen.folders]'
      files: >-
        chosen.plans + [folder + "/run.log" for folder in chosen.folders]
        + [folder + "/README.md" for folder in chosen.folders]

  - id: agree
    ask: user
    when: chosen.spikes
    goal: Show the user these spikes, each to run in a new sandbox/<name>/, and ask whether to start them.
    sees:
      - Spikes: pick(chosen.spikes, "name", "question", "minutes")
      - Refused, as their folders exist: chosen.refused
      - Named by the user, and not among these: chosen.omitted
    returns:
      agreed: flag

  - id: declined
    when: agree and not agree.agreed
    stop: the user did not agree to start the spikes

  - id: start
    snapshot: {}
    after: [declined]

  - id: plan
    seat: runner
    for: s in chosen.spikes
    max: 5
    name: s.name
    after: [start]
    sealed: true
    writes: '["sandbox/" + s.name + "/PLAN.md"]'
    goal: >-
      Write PLAN.md in your folder and nothing else yet: the question, the method, and for each criterion the
      measurement that decides it. It is sealed when you report.
    sees:
      - target
      - Your spike: s
      - Your folder: '"sandbox/" + s.name'
    returns:
      method: {type: text, about: in a sentence or two}

  - id: sealed
    snapshot: {watch: chosen.files, since: start}
    after: [plan]

  - id: experiment
    seat: runner
    for: s in [p.item for p in plan]
    max: 5
    name: s.name
    after: [sealed]
    writes: '["sandbox/" + s.name]'
    goal: >-
      Carry out your plan within its time box, leaving PLAN.md as it is. Keep each command and its output in
      run.log as you go, and end by writing README.md with what you found.
    non_goals: Production code, commits, and anything outside your folder.
    sees:
      - Your spike: s
    returns:
      criteria:
        one_per: "[c.criterion for c in s.criteria]"
        key: criterion
        of:
          result: {one_of: [PASS, FAIL, N/A], about: N/A if it could not be measured}
          evidence: {type: evidence, about: "the output that decides it; only a quote of run.log shows a PASS"}
      surprises: {list: text}
      cleanup: {list: text, about: "what is left running, installed or lying around"}

  - id: end
    after: [experiment]
    snapshot: {watch: chosen.files, since: sealed}

  - id: results
    let:
      # A pass needs a checked quote of the spike's own output, which is more than the words of the spec.
      measured: >-
        [{"id": e.seat, "passes": [c.criterion for c in e.criteria if c.result == "PASS" and c.verified and any(
           q.check == "verified" and q.path == "sandbox/" + e.seat + "/run.log"
           and q.quote not in target.text and q.quote not in c.criterion for q in c.evidence)]}
         for e in experiment]
      spikes: >-
        [{"name": e.seat, "criteria": e.criteria, "surprises": e.surprises, "cleanup": e.cleanup,
          "passes": find(results.measured, e.seat).passes,
          "verdict": "PASS" if len(find(results.measured, e.seat).passes) == len(e.criteria)
                     else "PARTIAL" if find(results.measured, e.seat).passes else "FAIL"}
         for e in experiment]
      breaches: >-
        [path + " changed before the plans were sealed" for path in outside(sealed.changed, chosen.plans)]
        + [path + " changed after it was sealed" for path in chosen.plans if path in end.changed]
        + [path + " changed, outside every sandbox" for path in outside(end.changed, chosen.folders)]
        + [path + " was not written" for path in end.absent] + end.harm

outcomes:
  - name: no-go
    when: not any(s.verdict == "PASS" for s in results.spikes)
    means: No spike passed.
  - name: fallback
    when: results.breaches or chosen.refused or chosen.omitted or not all(s.verdict == "PASS" for s in results.spikes)
    means: Some spikes passed, but not all of them, or not cleanly.
  - name: proceed
    clear: true
    means: Every spike passed, with no breach.

show: &results
  - heading: Spikes
    for: s in results.spikes
    columns:
      Spike: "{s.name}"
      Verdict: "{s.verdict}"
      Criteria: >-
        {[c.criterion + ": " + ("claimed, and not shown by its own output" if c.result == "PASS" and c.criterion not in
        s.passes else c.result if c.verified else c.result + " (its quote did not hold)") for c in s.criteria]}
      Surprises: "{s.surprises}"
      Left to clean: "{s.cleanup}"
  - heading: Evidence
    for: c in flatten([s.criteria for s in results.spikes])
    line: "{c.criterion}: “{first(c.evidence).quote}” ({first(c.evidence).path or first(c.evidence).source}, {first(c.evidence).check})"
  - heading: Breaches
    for: breach in results.breaches
    line: "{breach}"
  - when: chosen.refused
    line: "Refused, as their folders exist: {chosen.refused}."
  - when: chosen.omitted
    line: "Named, and not run: {chosen.omitted}."

edits:
  - append: "Spike Results — {today}"
    when: experiment
    body: *results
  - append: "Joint Verdict — {today}"
    when: experiment
    body:
      - "**{outcome}**. {meaning}"
