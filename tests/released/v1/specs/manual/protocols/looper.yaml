version: 1
name: looper
command: looper
description: An example from the manual.
authority: read-only
seats:
  critic: {role: privacy}
arguments:
  hint: <file> [--depth quick|deep]
  target: [file]
  options:
    depth: {one_of: [quick, deep], default: quick}
steps:
  - id: rounds
    repeat: 3
    until: not review.objections
    steps:
      - id: review
        seat: critic
        goal: List what is still wrong.
        sees: [target, previous.review.objections]
        returns: {objections: {list: text}}
outcomes:
  - {name: open, when: any(f.open for f in findings), means: Something stands.}
  - {name: done, clear: true, means: Done.}
