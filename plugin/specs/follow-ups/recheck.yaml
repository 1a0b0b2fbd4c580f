version: 2
name: recheck
description: Rule on each open finding against the target as it is now, and review what has changed since.
use_for: have your changes checked
authority: read-only
deadline: 60m

arguments:
  hint: "[--run RUN]"
  target: [review]
  earlier_reviews: [Adversarial Review]

seats:
  rechecker: {role: arbiter, fresh: true}

steps:
  - use: second-opinion.review
    parts: null
    sealed: false
    goal: >-
      This was reviewed, and has changed since. Find everything that is wrong with what changed, and with any file
      that nobody has read. In code, follow each change to its callers and callees, and find where the job of each
      removed line is now done. In a document, check that the rest still agrees with it.
    non_goals: Repeating or checking the known findings. Lines that were reviewed and that the change does not affect.
    sees:
      - target
      - What changed since it was read: parent.changes
      - Files that nobody has read as they are: parent.unread
      - Known findings: '[{"title": f.title, "at": pick(f.evidence, "path", "line")} for f in findings if f.open]'
    returns:
      findings: {list: finding, ids: F, about: the gravest first}

  - use: second-opinion.refute
    examines: f in findings if f.serious and not f.carried

  # Every review that takes findings over ends with this step too.
  - id: recheck
    seat: rechecker
    examines: f in findings if f.open and f.carried
    when: any(f.since != "unchanged" for f in examined) or (examined and any(not f.carried for f in findings if f.open))
    goal: >-
      These findings were raised on an earlier version. Walk each failure through the target and the project as they
      are now. It is fixed only if the failure can no longer happen. Words that were reworded or moved, a comment that
      says it is mended, and a fix for only some of its cases all leave it open. If you cannot tell, it is open.
    non_goals: Judging whether a finding was right when it was raised.
    sees:
      - target
      - What changed since it was read: parent.changes
      - Raised just now: '[{"id": f.id, "title": f.title, "failure": f.failure} for f in findings if f.open and not f.carried]'
    returns:
      rulings:
        one_per: examined
        of:
          ruling: {verdicts: {fixed: fixed, open: open}}
          reason: {type: text, about: a sentence or two}
          evidence:
            type: evidence
            optional: true
            about: "needed for fixed: the present text that stops the failure. Leave it out only if deleting the quoted text was the fix"
          into:
            one_of: "[f for f in findings if f.open and not f.merged_into]"
            optional: true
            about: if it is open, and one that was raised just now makes the same point
