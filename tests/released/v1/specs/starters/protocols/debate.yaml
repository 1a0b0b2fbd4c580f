# yaml-language-server: $schema=../schemas/protocol.schema.json
# Changes to the shipped "debate". What you leave out follows the shipped spec, through every upgrade.
# `rebut explain debate` lists its seats and steps; `rebut install` puts your changes to work.
version: 1
name: debate
extends: debate

# Take the "#" from the lines that you want.

## More time.
#deadline: 2h

## Another model for a seat. A new name here adds a seat.
#seats:
#  adversary: {model: sonnet}

## Another cap. Steps are matched by id, and a new id adds a step.
#steps:
#  - id: attack
#    returns:
#      critiques: {max: 6}
