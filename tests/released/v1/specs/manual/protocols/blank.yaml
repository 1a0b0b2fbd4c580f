# yaml-language-server: $schema=../schemas/protocol.schema.json
# `rebut explain blank` checks this spec and shows its flow; `rebut install` makes it /blank.
version: 1
name: blank
command: blank
description: One critic finds faults, and a second seat tries to refute them.
authority: read-only  # or propose, or change, once it has "edits"

arguments:
  hint: <file, question or --diff>
  target: [diff, files, text]

# A seat is one subagent. Its role is a shipped one, or a file in .rebut/roles/.
seats:
  critic: {role: devils-advocate}
  refuter: {role: proponent}

# A step starts as soon as what it reads is in. Its brief holds what it "sees", and nothing else.
steps:
  - id: attack
    seat: critic
    sealed: true  # the checker proves that it sees no other seat's work
    goal: Find what would make this fail.
    sees: [target]
    returns:
      faults:
        max: 10
        ids: F  # the referee numbers them F1, F2, ...; those with a title are findings
        list:
          title: text
          severity: {one_of: [blocker, major, minor]}
          failure: {type: text, about: "who does what, and what breaks"}
          evidence: evidence  # a quote, which the referee checks against the file

  - id: refute
    seat: refuter
    when: attack.faults  # skipped if the list is empty
    goal: Try to refute each fault. It is refuted only if you can quote what prevents it.
    sees: [target, attack.faults]
    returns:
      answers:
        one_per: attack.faults
        of:
          verdict: {one_of: [refuted, standing]}
          argument: text
          evidence: {type: evidence, needed_if: 'verdict == "refuted"'}

# A finding gets the first disposition that holds, and otherwise stays open.
findings:
  - for: fault in attack.faults
    let:
      answer: find(refute.answers, fault.id)
    disposition:
      refuted: answer.verdict == "refuted" and answer.verified

# The first outcome that holds is the run's. An open blocker is never clear, whatever this says.
outcomes:
  - name: rework
    when: any(f.open and f.severity != "minor" for f in findings)
    means: A serious fault was not refuted.
  - name: proceed
    clear: true
    means: No serious fault stands.
