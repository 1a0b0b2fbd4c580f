# yaml-language-server: $schema=../schemas/protocol.schema.json
# Changes to the shipped "battle-test". What you leave out follows the shipped spec, through every upgrade.
# `rebut explain battle-test` lists its seats and steps; `rebut install` puts your changes to work.
version: 1
name: battle-test
extends: battle-test

# Take the "#" from the lines that you want.

## More time.
deadline: 2h

## Another model for a seat. A new name here adds a seat.
seats:
  adversary: {model: sonnet}

## Another cap. Steps are matched by id, and a new id adds a step.
steps:
  - id: attack
    returns:
      critiques: {max: 5}
