version: 2
name: dev-loop
description: Implement a task until a check command really passes and a verifier agrees.
use_for: Work that one command can prove
command: dev-loop
authority: change
builds: true
deadline: 90m

arguments:
  hint: <task, or change and task ids> --check "<command>"
  target: [tasks, text]
  options:
    check: {required: true}

seats:
  planner: {role: research-agent}
  implementer: {role: implementer, model: sonnet}
  verifier: {role: verifier}

steps:
  - id: baseline
    check: args.check

  - id: scope
    ask: lead
    after: [baseline]
    goal: Name the files and folders that this task may change, its tests included, and no more.
    sees: [target]
    returns:
      paths: {list: path, min: 1, about: "relative to the project; * is a wildcard"}
      split: {type: flag, optional: true, about: true to have a planner split the work first}

  - id: plan
    seat: planner
    when: scope.split
    goal: Split this task into a few ordered steps, each small enough to check by itself.
    non_goals: Doing the work.
    sees:
      - target
      - Allowed paths: scope.paths
    returns:
      steps: {list: text, min: 1, max: 10}

  - id: obligations
    seat: verifier
    after: [scope]
    sealed: true
    goal: >-
      Before any change exists, list what must be true for this task to be done: what it asks for, what it
      implies, and what must keep working.
    sees:
      - target
      - Check command: args.check
    returns:
      obligations:
        min: 1
        max: 15
        ids: O
        list:
          obligation: text
          task:
            one_of: "[t.id for t in target.tasks]"
            needed_if: len(target.tasks) > 1
            about: the task that it belongs to; give each task at least one

  - id: start
    snapshot: {}
    after: [obligations, plan]

  - id: attempts
    repeat: 4
    until: implement.status == "blocked" or touched.harm or verify.verdict in ["pass", "concerns"]
    steps:
      - id: before
        snapshot: {}
        after: [start]

      - id: implement
        seat: implementer
        after: [before]
        writes: scope.paths
        goal: >-
          Make the smallest change that does the task, with tests, inside the allowed paths. If a failed check or
          fixes are listed, they come from your last attempt: mend those. If you cannot go on, say so in "status".
        non_goals: Committing, ticking tasks, and clean-ups that the task does not need.
        sees:
          - target
          - Allowed paths: scope.paths
          - Check command: args.check
          - Plan: plan.steps
          - The check as it last ran: previous.check or baseline
          - Fixes that the verifier needs: previous.verify.fixes
        returns:
          status: {one_of: [done, partial, blocked]}
          summary: {type: text, about: "what you changed, or what blocks you"}

      - id: touched
        snapshot: {since: before}
        after: [implement]

      - id: change
        snapshot: {since: start}
        after: [touched]

      - id: check
        check: args.check
        when: implement.status != "blocked" and not touched.harm
        after: [change]

      - id: checked
        snapshot: {}
        when: check.passed

      - id: verify
        seat: verifier
        after: [checked]
        when: check.passed
        goal: >-
          The check passed. Map each of your obligations to evidence in the changed project. Fail the change if
          one is unmet, if the check was made to pass by weakening it, or for anything else that a careful
          maintainer would hold it back for. Concerns are for minor points only.
        non_goals: Style, and work beyond the task.
        sees:
          - Your obligations: obligations.obligations
          - Diff: change.diff
          - Check: check
        returns:
          obligations:
            one_per: obligations.obligations
            of:
              met: flag
              evidence: {type: evidence, needed_if: met}
          verdict: {one_of: [pass, concerns, fail]}
          fixes: {list: text, about: "for fail, what must change; for concerns, what to watch"}
        rules:
          - require: report.verdict == "fail" or all(o.met for o in report.obligations)
            else: An unmet obligation makes the verdict fail.
          - require: report.verdict == "pass" or report.fixes
            else: Say what needs fixing.

  - id: meanwhile
    snapshot: {since: checked}
    when: verify

  - id: work
    let:
      unchecked: outside(meanwhile.changed, target.task_files)
      touched: flatten([r.touched.changed for r in attempts.rounds])
      strays: outside(work.touched, scope.paths)
      ticked: any(path in target.task_files for path in work.touched)
      shown: >-
        [find(obligations.obligations, o.id) for o in verify.obligations
         if o.verified and any(q.check == "verified" and q.path not in ["target"] + target.task_files for q in o.evidence)]
      unshown: >-
        [t.id for t in target.tasks if not any(o.task == t.id or len(target.tasks) == 1 for o in work.shown)]
        if target.tasks else [] if work.shown else ["the task"]
      doubtful: >-
        work.strays or work.unchecked or work.ticked or work.unshown or implement.status == "partial"
        or not all(o.verified for o in verify.obligations)

outcomes:
  - name: blocked
    when: implement.status == "blocked"
    means: The implementer cannot go on without you.
  - name: fail
    when: not check.passed or verify.verdict == "fail"
    means: The work did not pass.
  - name: concerns
    when: verify.verdict == "concerns" or work.doubtful
    clear: true
    unless: work.doubtful
    means: The check passes, with points to look at. Nothing is committed.
  - name: pass
    clear: true
    means: The check passes and the verifier agrees. Nothing is committed.

show:
  - when: baseline
    line: "Before any change, the check {baseline.summary}."
  - heading: Attempts
    for: r in attempts.rounds
    columns:
      Implementer: "{r.implement.status}: {r.implement.summary}"
      Check: '{r.check.summary or "not run"}'
      Verifier: '{r.verify.verdict or "not asked"}'
  - heading: From the verifier
    for: fix in verify.fixes
    line: "{fix}"
  - when: change.changed
    line: "Changed: {change.changed}."
  - when: work.strays
    line: "Changed outside the allowed paths: {work.strays}."
  - when: work.unchecked
    line: "Changed after the check had run: {work.unchecked}."
  - when: verify and verify.verdict != "fail" and work.unshown
    line: "No checked quote of the project shows this to be done: {work.unshown}."
  - when: not all(o.verified for o in verify.obligations)
    line: The verifier quoted words that are not in the project.
  - when: work.ticked
    line: The implementer changed the list of tasks, which only the referee may tick.

edits:
  - tick: "[t.id for t in target.tasks]"
    when: outcome == "pass"

journal:
  - event: task.start
    at: start
    for: task in target.tasks
    fields: {ref: "{task.id}"}
  - event: verifier.result
    for: task in target.tasks if verify
    fields: {ref: "{task.id}", note: "{verify.verdict}", input: "{args.check}", output: "{verify.fixes or meaning}"}
  - event: task.complete
    for: task in target.tasks if outcome == "pass"
    fields: {ref: "{task.id}", mode: team, input: "{task.text}", output: "{implement.summary}"}
  - event: task.blocked
    for: task in target.tasks if outcome in ["blocked", "fail"]
    fields: {ref: "{task.id}", input: "{task.text}", output: "{meaning} {implement.summary}"}
