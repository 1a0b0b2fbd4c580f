# yaml-language-server: $schema=../schemas/protocol.schema.json
# Changes to the shipped "devils-advocate". What you leave out follows the shipped spec, through every upgrade.
# `rebut explain devils-advocate` lists its seats and steps; `rebut install` puts your changes to work.
version: 1
name: devils-advocate
extends: devils-advocate

# Take the "#" from the lines that you want.

## More time.
#deadline: 2h

## Another model for a seat. A new name here adds a seat.
#seats:
#  pragmatist: {model: sonnet}
