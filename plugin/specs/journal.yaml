# The vocabulary of openspec/changes/<change>/journal.jsonl.
version: 1

# A line holds ts, phase and event, then these in this order, then any other keys.
fields:
  - {name: ref, about: "the task number, file or artifact"}
  - {name: mode, about: how the tasks are carried out, choices: [direct, team]}
  - {name: note, about: the verifier's verdict, choices: [pass, concerns, fail]}
  - {name: actor, about: who did it}
  - {name: name, about: the skill's name}
  - {name: kind, about: a label for the group of agents}
  - {name: count, about: how many agents, integer: true}
  - {name: input, about: what was asked or found, longest: 200}
  - {name: output, about: what was done or decided, longest: 200}

events:
  change.created: {phase: proposal, requires: [], when: the change's folder was made}
  artifact.added: {phase: authoring, requires: [ref], when: a new file was written}
  artifact.revised: {phase: authoring, requires: [ref, input, output], when: an existing file was edited}
  mode.chosen: {phase: apply, requires: [mode, input], when: work on the tasks begins}
  task.start: {phase: apply, requires: [ref], when: a task was begun}
  task.complete: {phase: apply, requires: [ref, mode, input, output], when: a task was finished}
  task.blocked: {phase: apply, requires: [ref, input, output], when: a task cannot go on}
  verifier.result: {phase: apply, requires: [ref, note, input, output], when: a task was checked}
  decision: {phase: any, requires: [input, output], when: a choice was made that later work rests on}
  handoff: {phase: any, requires: [input, output], when: "work stops, and someone will pick it up"}
  archive: {phase: archive, requires: [], when: the change was archived}
  skill.invoked: {phase: any, requires: [name], when: a skill ran on the change}
  agent.spawned: {phase: any, requires: [count, kind], when: subagents were started}
  context.compacted: {phase: any, requires: [], when: the conversation was compacted (a hook writes this)}
  turn.start: {phase: any, requires: [input], when: work on a request begins}
  turn.end: {phase: any, requires: [output], when: that work is over}
