version: 1
name: rebut
description: Adversarial review protocols, run by a referee that writes every brief, counts every round and checks every quote.
author: The rebut maintainers
keywords: [review, debate, planning, agent-teams, openspec]
# The order of the tables in the README and in /rebut.
protocols:
  - second-opinion
  - debate
  - devils-advocate
  - council
  - cross-critique
  - auto-review
  - battle-test
  - dev-loop
  - spikes
# The order in which a result suggests them.
follow_ups: [fix, recheck, dispute]
# The step that every review ends with when it takes over an earlier run's open findings.
takes_over: recheck.recheck
