# yaml-language-server: $schema=../schemas/protocol.schema.json
version: 1
name: threats
command: threats
description: Two blind attackers look for ways into a design, and a judge tests them.
authority: read-only

seats:
  outsider: {role: devils-advocate, stance: You are on the internet and have no account.}
  insider: {role: devils-advocate, stance: You have an ordinary account and want more.}
  judge: {role: arbiter, model: opus}

shapes:
  threat:
    title: text
    severity: {one_of: [blocker, major, minor]}
    failure: {type: text, about: "what the attacker does, and what they gain"}
    evidence: evidence

steps:
  - id: attack
    seats: [outsider, insider]
    sealed: true
    goal: Find how you would spoof, tamper, read, deny or escalate in this design.
    sees: [target]
    returns:
      threats: {list: threat, max: 6, ids: T}
  - id: raised
    let:
      threats: flatten([a.threats for a in attack])
  - id: rule
    seat: judge
    judge: true
    when: raised.threats
    goal: Walk each threat through the design and the code. Refute it only if something there stops it.
    sees: [target, raised.threats]
    returns:
      rulings: {one_per: raised.threats, of: {ruling: {one_of: [real, refuted]}, reason: text}}

findings:
  - for: t in raised.threats
    disposition: {refuted: 'find(rule.rulings, t.id).ruling == "refuted"'}

outcomes:
  - {name: exposed, when: any(f.open for f in findings), means: A threat stands.}
  - {name: holds, clear: true, means: No threat stands.}
