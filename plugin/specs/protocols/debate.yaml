version: 2
name: debate
description: Attack and defend a document, patch what is conceded, and append the review to it.
use_for: A design or research document that you are about to build on
command: debate
authority: change

arguments:
  hint: <file> [| <lens>]
  target: [file]
  ask: Which file should be debated?
  after_bar: lens
  edit_roots: true
  earlier_reviews: [Adversarial Review]

seats:
  adversary: {role: devils-advocate, model: opus}
  defender: {role: proponent, model: opus}
  lens: {role: research-lens, model: sonnet, teammate: "lens-{args.lens or lens.lens}"}

shapes:
  critique:
    title: {type: text, about: the claim in one line}
    severity:
      one_of: [blocker, major, watch]
      about: "blocker: the plan fails as written; major: a careful owner would not start until it is settled; watch: any other real flaw"
    failure: {type: text, about: "who does what, and what breaks"}
    falsifier: {type: text, about: the cheapest test that would show you wrong}
    evidence: evidence
  response:
    verdict:
      verdicts: {defend: surviving, concede-patch: pending, concede-future: future, stalemate: stalemate}
      about: "concede-future: true, and out of scope for now; stalemate: only a test or the user can settle it"
    argument: text
    evidence: {type: evidence, needed_if: 'verdict == "defend"'}
    patch: {type: patch, needed_if: 'verdict == "concede-patch"'}
    into: {one_of: examined, optional: true, about: the C critique that this one only repeats}

steps:
  - id: lens
    ask: lead
    when: not args.lens
    goal: Choose the lens nearest to the target's subject.
    sees: [target]
    returns: {lens: {one_of: "[each.name for each in lenses]"}, why: {type: text, about: one sentence}}

  - id: attack
    seat: adversary
    sealed: true
    goal: >-
      What is wrong with this document, and what would go wrong for someone who built on it as written? Read the
      documents it links to and the code it makes claims about. A small flaw counts too, as "watch".
    sees: [target]
    returns: {critiques: {list: critique, max: 12, ids: C, about: the gravest first}}

  - id: lens-review
    seat: lens
    sealed: true
    goal: Read the target through your lens, and report what it brings to light that the author missed.
    sees: [{Your lens: "lens_named(lenses, args.lens or lens.lens)"}, target]
    returns: {critiques: {list: critique, ids: L}}

  - id: defend
    seat: defender
    examines: f in findings if f.open
    goal: >-
      Answer each critique on its merits. Defend where the target or the project already answers it, and quote
      that answer. Where the critique is right and an edit mends it, concede with the smallest patch that does.
    sees: [target]
    returns: {responses: {one_per: examined, of: response}}

  - id: rebut
    seat: adversary
    examines: f in findings if f.disposition == "surviving"
    goal: >-
      These critiques were defended. Check each defence against what it quotes. Withdraw where the failure can no
      longer happen; uphold where it still can, and say which step the defence leaves open.
    returns:
      rebuttals: {one_per: examined, of: {stance: {verdicts: {withdraw: defended, uphold: surviving}}, argument: text}}

  - id: reply
    seat: defender
    examines: f in findings if f.disposition == "surviving" and f.blocking
    goal: These blockers were upheld against your defence. Give your last word on each; there is no further round.
    returns: {responses: {one_per: examined, of: response}}

  - id: check-patches
    seat: adversary
    examines: f in findings if f.disposition == "pending" and f.patch_holds != false
    goal: >-
      Each of these critiques was conceded with a patch. A patch holds if it mends its critique, and contradicts
      neither the rest of the document nor another patch.
    returns: {checks: {one_per: examined, of: {holds: flag, reason: text}}}

outcomes:
  - {name: rework, when: 'any(f.blocking and f.disposition == "surviving" for f in findings)', means: A blocker survived its defence.}
  - {name: patch-first, when: 'any(f.serious or f.disposition == "pending" for f in findings)', means: Settle the open points before you build.}
  - {name: proceed, clear: true, means: Nothing load-bearing is left open.}

show:
  - "Lens: {lens_named(lenses, args.lens or lens.lens).name}. {lens.why}"

edits:
  - patch: "[f for f in findings if f.patch_holds]"
  - append: "Adversarial Review — {today}"
    headings: {surviving: Surviving critiques, patched: Patches applied, pending: Patches conceded but not applied,
               lens-review: Lens critiques, future: Future work, open: Open questions}

afterwards:
  - {when: edited, say: Ask whether to keep the edits; /rebut undo takes them back.}
