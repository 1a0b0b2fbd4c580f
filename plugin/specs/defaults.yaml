# What a spec of version 2 has unless it says otherwise.
version: 2
name: defaults

shapes:
  finding:
    title: {type: text, about: the claim in one line}
    severity:
      one_of: [blocking, material, advisory]
      about: >-
        blocking: it defeats the purpose of the work, loses data or opens a hole; material: a careful maintainer
        would hold the work back for it; advisory: anything else that is real
    failure: {type: text, about: "who does what and what breaks, in a sentence or two"}
    evidence: evidence
    fix: {type: fix, optional: true, about: what to change}

# These two are for a spec with no outcomes of its own.
findings:
  - for: f in findings if not f.carried and f.disposition in ["open", "standing"]
    disposition: {advisory: not f.serious}

outcomes:
  - {name: blocked, when: any(f.blocking for f in findings), means: A blocking finding stands.}
  - {name: concerns, when: any(f.serious for f in findings), means: "Nothing blocks, but material findings stand."}
  - {name: clear, clear: true, means: No blocking or material finding stands.}
