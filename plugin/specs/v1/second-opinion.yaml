version: 1
name: second-opinion
description: Get one fresh review, then test which of its findings hold. Two calls at most.
use_for: "Any file, diff or question: start here"
command: second-opinion
authority: read-only
deadline: 20m

arguments:
  hint: <file, question or --diff>
  target: [diff, files, text]

seats:
  reviewer: {role: devils-advocate}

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

findings:
  - for: f in review.findings
    disposition:
      advisory: f.severity == "advisory"
      refuted: f.id in tested.refuted
      standing: refute

outcomes:
  - use: council.blocked
  - use: council.concerns
  - use: council.clear

show:
  - when: review
    line: "The reviewer's answer, before refutation: {review.answer}"
  - heading: Doubts
    for: doubt in review.doubts
    line: "{doubt}"
