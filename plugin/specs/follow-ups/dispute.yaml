version: 2
name: dispute
description: Have a fresh seat weigh your objection to a finding, which is then withdrawn or stands.
use_for: object to a finding
authority: read-only

arguments:
  hint: ID WHY [--run RUN]
  target: [review]
  earlier_reviews: [Adversarial Review]
  ids: one
  after_ids: why
  options:
    why: {required: true}

seats:
  arbiter: {role: arbiter}

steps:
  - id: dispute
    seat: arbiter
    examines: f in findings if f.id in args.ids
    goal: >-
      The user objects to this finding. The objection is a claim to check, like the finding: walk the failure through
      the target and the project with both in mind. Withdraw the finding if you can quote what stops the failure.
      Otherwise it stands, however sure the user is; say what the objection leaves unanswered.
    non_goals: Deciding whether the risk is worth taking. The user can dismiss a finding that stands.
    sees:
      - target
      - The user's objection: args.why
    returns:
      rulings:
        one_per: examined
        of:
          ruling: {verdicts: {withdrawn: withdrawn, stands: standing}}
          reason: {type: text, about: "a few sentences, for the user"}
          evidence: {type: evidence, optional: true, about: needed to withdraw it}

show:
  - for: f in findings if f.id in args.ids and dispute
    line: '{f.id} {"stands" if f.open else "is withdrawn"}. You said: “{args.why}” The answer: {f.reason}'
