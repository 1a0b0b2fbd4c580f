version: 1
name: debate
extends: debate
seats:
  adversary: {model: sonnet}            # another model
  auditor: {role: devils-advocate}      # one more seat
steps:
  - id: attack
    returns:
      critiques: {max: 5}               # another cap
  - id: audit
    seat: auditor
    sealed: true
    goal: Find what an auditor would refuse to sign.
    sees: [target]
    returns:
      critiques: {list: critique, max: 5, ids: A}
