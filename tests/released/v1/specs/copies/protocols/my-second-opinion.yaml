# yaml-language-server: $schema=../schemas/protocol.schema.json
# A copy of "second-opinion", yours to change. Upgrades leave it alone, apart from what it borrows with "use".
# `rebut explain my-second-opinion` checks it and shows its flow; `rebut install` makes it /my-second-opinion.
version: 1
name: my-second-opinion
command: my-second-opinion
description: Get one fresh review, then test which of its findings hold. Two calls at most.
use_for: "Any file, diff or question: start here"
authority: read-only
deadline: 20m

# What the command takes.
arguments:
  hint: <file, question or --diff>
  target: [diff, files, text]

# The seats, by name.
seats:
  reviewer: {role: devils-advocate}

# The steps. Each starts as soon as what it reads is in.
steps:
  - use: council.critique
    id: review
    seat: reviewer
    without: [for, max, name, after]
    goal: >-
      Work out what the target is meant to achieve, and answer one question: will it? Check what it says about
      the project against the project.
    non_goals: Style, wording, and plans of your own.
    sees:
      - target
      - The user's question: args.words

  - id: contested
    let:
      findings: '[f for f in review.findings if f.severity != "advisory"]'

  - use: council.refute
  - use: council.tested

# How findings get their dispositions. Any other stays open.
findings:
  - for: f in review.findings
    disposition:
      advisory: f.severity == "advisory"
      refuted: f.id in tested.refuted
      standing: refute

# The first that matches; the last has no when.
outcomes:
  - use: council.blocked
  - use: council.concerns
  - use: council.clear

# What the result shows besides the findings.
show:
  - when: review
    line: "The reviewer's answer, before refutation: {review.answer}"
  - heading: Doubts
    for: doubt in review.doubts
    line: "{doubt}"
