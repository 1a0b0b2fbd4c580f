version: 1
name: debate
description: Attack and defend a document, patch what is conceded, and append the review to it.
use_for: A design or research document that you are about to build on
command: debate
authority: change
deadline: 30m

arguments:
  hint: <file> [| <lens>]
  target: [file]
  ask: Which file should be debated?
  after_bar: lens
  edit_roots: true

seats:
  adversary: {role: devils-advocate, model: opus}
  defender: {role: proponent, model: opus}
  lens: {role: research-lens, model: sonnet, teammate: "lens-{chosen.lens.name}"}

shapes:
  critique:
    title: {type: text, about: the claim in one line}
    severity:
      one_of: [blocker, major, watch]
      about: "blocker: the plan fails as written; major: it works at a cost nobody agreed to; watch: worth a note"
    failure: {type: text, about: "who does what, and what breaks"}
    falsifier: {type: text, about: the cheapest test that would show you wrong}
    evidence: evidence
  response:
    verdict:
      one_of: [defend, concede-patch, concede-future, stalemate]
      about: "concede-future: true, and out of scope for now; stalemate: only a test or the user can settle it"
    argument: text
    evidence: {type: evidence, needed_if: 'verdict == "defend"'}
    patch: {type: patch, needed_if: 'verdict == "concede-patch"'}

steps:
  - id: lens
    ask: lead
    when: not args.lens
    goal: Choose the lens nearest to the target's subject.
    sees: [target]
    returns:
      lens: {one_of: "[each.name for each in lenses]"}
      why: {type: text, about: one sentence}

  - id: chosen
    let:
      lens: lens_named(lenses, args.lens or lens.lens)

  - id: attack
    seat: adversary
    sealed: true
    goal: >-
      Find what would make this plan fail. Read the documents it links to and the code it makes claims about.
      A critique counts only if it is load-bearing: a concrete failure, a cost left out, a clash with the
      project's own decisions, or a claim that nothing could refute.
    non_goals: Style, wording, and plans of your own.
    sees: [target]
    returns:
      critiques: {list: critique, max: 12, ids: C}

  - id: lens-review
    seat: lens
    sealed: true
    goal: Read the target through your lens alone, and report what it brings to light that the author missed.
    non_goals: A general review, which another seat does.
    sees:
      - Your lens: chosen.lens
      - target
    returns:
      critiques: {list: critique, max: 6, ids: L}

  - id: defend
    seat: defender
    when: attack.critiques
    goal: >-
      Answer each critique on its merits. Defend where the target or the project already answers it, and quote
      that answer. Where the critique is right and a small edit mends it, concede with the patch.
    non_goals: New critiques, and rewriting more than a critique calls for.
    sees:
      - target
      - Critiques: attack.critiques
    returns:
      responses: {one_per: attack.critiques, of: response}

  - id: defences
    let:
      made: '[r for r in defend.responses if r.verdict == "defend"]'

  - id: rebut
    seat: adversary
    when: defences.made
    goal: >-
      These critiques of yours were defended. Check each defence against what it quotes. Withdraw where your
      failure can no longer happen; uphold where it still can, and say which step the defence leaves open.
    non_goals: New critiques.
    sees:
      - Defences: defences.made
    returns:
      rebuttals:
        one_per: defences.made
        of:
          stance: {one_of: [withdraw, uphold]}
          argument: text

  - id: upheld
    let:
      blockers: >-
        [r for r in rebut.rebuttals
         if r.stance == "uphold" and find(attack.critiques, r.id).severity == "blocker"]

  - id: reply
    seat: defender
    when: upheld.blockers
    goal: These blockers were upheld against your defence. Give your last word on each; there is no further round.
    sees:
      - Rebuttals: upheld.blockers
    returns:
      responses: {one_per: upheld.blockers, of: response}

  - id: last-word
    let:
      responses: "[find(reply.responses, r.id) or r for r in defend.responses]"
      patches: '[r for r in last_word.responses if r.verdict == "concede-patch"]'

findings:
  - for: c in attack.critiques
    let:
      verdict: find(last_word.responses, c.id).verdict
      stance: find(rebut.rebuttals, c.id).stance
    disposition:
      patched: c.id in patched
      pending: verdict == "concede-patch"
      future: verdict == "concede-future"
      stalemate: verdict == "stalemate"
      defended: stance == "withdraw"
      surviving: stance == "uphold"
  - for: c in lens_review.critiques
    disposition: {lens: true}

outcomes:
  - name: rework
    when: any(f.severity == "blocker" and f.disposition == "surviving" for f in findings)
    means: A blocker survived its defence.
  - name: patch-first
    when: >-
      any(f.blocking or f.disposition == "pending"
          or f.severity == "major" and f.disposition in ["surviving", "stalemate"] for f in findings)
    means: Settle the open points before you build.
  - name: proceed
    clear: true
    means: Nothing load-bearing is left open.

show:
  - "Lens: {chosen.lens.name}. {lens.why}"

edits:
  - patch: last_word.patches
  - append: "Adversarial Review — {today}"
    body:
      - "Verdict: **{outcome}**. Lens: {chosen.lens.name}. {lens.why}"
      - heading: Surviving critiques
        for: f in findings if f.disposition == "surviving"
        line: "**{f.id} ({f.severity}): {f.title}** {f.failure} Quote: “{f.quote}” Test: {f.falsifier}"
      - heading: Patches applied
        for: f in findings if f.disposition == "patched"
        line: "**{f.id} ({f.severity}): {f.title}** at {f.patched_at}"
      - heading: Patches conceded but not applied
        for: f in findings if f.disposition == "pending"
        line: "**{f.id} ({f.severity}): {f.title}** Proposed: “{find(last_word.patches, f.id).patch.new}”"
      - heading: Lens critiques (not debated)
        for: f in findings if f.disposition == "lens"
        line: "**{f.id} ({f.severity}): {f.title}** {f.failure} Quote: “{f.quote}” Test: {f.falsifier}"
      - heading: Future work
        for: f in findings if f.disposition == "future"
        line: "**{f.id} ({f.severity}): {f.title}** {find(last_word.responses, f.id).argument}"
      - heading: Open questions
        for: f in findings if f.disposition == "stalemate"
        line: "**{f.id} ({f.severity}): {f.title}** {f.failure} To settle it: {f.falsifier}"
      - 'Critiques defended and withdrawn: {len([f for f in findings if f.disposition == "defended"])}.'
      - when: any(f.disposition == "unverified" for f in findings)
        line: 'Set apart because their quotes did not hold: {[f.id for f in findings if f.disposition == "unverified"]}.'

afterwards:
  - when: edited
    say: Ask whether to keep the edits; /rebut undo takes them back.
