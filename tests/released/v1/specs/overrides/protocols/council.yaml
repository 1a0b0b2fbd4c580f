# yaml-language-server: $schema=../schemas/protocol.schema.json
# Changes to the shipped "council". What you leave out follows the shipped spec, through every upgrade.
# `rebut explain council` lists its seats and steps; `rebut install` puts your changes to work.
version: 1
name: council
extends: council

# Take the "#" from the lines that you want.

## More time.
deadline: 2h

## Another model for a seat. A new name here adds a seat.
seats:
  critic: {model: sonnet}

## Another cap. Steps are matched by id, and a new id adds a step.
steps:
  - id: write
    returns:
      patches: {max: 15}
