version: 2
name: fix
description: Mend a review's open findings and re-check them. With --check, first prove each with a failing test.
use_for: have the findings mended; --check "CMD" proves each with a test
authority: change
builds: true
deadline: 120m

arguments:
  hint: '[ID…] [--check "CMD"] [--run RUN]'
  target: [review]
  ids: any
  earlier_reviews: [Adversarial Review]
  options:
    check: {}

seats:
  fixer: {role: fixer}
  witness: {role: arbiter, fresh: true}

steps:
  - id: baseline
    check: args.check

  - id: broken
    when: baseline and not baseline.passed
    stop: >-
      before any change, the check {baseline.summary}, so it can prove nothing; mend that, narrow the command or
      leave out --check

  - id: mending
    for: f in findings if f.open and not f.merged_into and (f.id in args.ids or not args.ids)
    max: 50
    repeat: 3
    until: kept or shown.proof == "not-reproduced"
    after: [broken]
    steps:
      - id: at-hand
        let:
          finding: first(pick([f], "id", "title", "severity", "failure", "details", "fix", "patch", "evidence"))
          plan: target.text if target.kind == "plan" else null

      - id: test
        seat: fixer
        when: args.check and round == 1
        goal: >-
          Write one small test that shows this finding, and no fix yet. The check passes now, and must fail with
          your test in, by that test's own assertion: where the code crashes, catch the error and assert that
          there was none. Keep to the project's linters. Give the test a name of its own, and keep it out of the
          files that the fix will change. If an older test insists on the faulty behaviour, correct it now, since no
          test can change with the fix.
        sees:
          - Finding: at_hand.finding
          - Check command: args.check
        returns:
          patches: {type: patches, about: none if no test that this check runs could show it}
          summary: {type: text, about: "what the test shows, or why there is none, in a sentence"}

      - id: add-test
        when: test.patches
        write: {test: f.id, patches: test.patches}

      - id: failing
        when: add_test.written
        check: args.check

      - id: witness
        seat: witness
        when: args.check and round == 1 and failing and not failing.passed
        goal: >-
          A test was added to show this finding, and the check now fails. Decide whether it fails because that
          test's own assertion meets the defect that the finding describes. A test that does not load, that would
          fail whatever the code did, or that fails for another reason shows nothing.
        sees:
          - Finding: at_hand.finding
          - The test: add_test.diff
          - The check's output: failing.output
        returns:
          shows: flag
          quote:
            type: text
            needed_if: shows
            about: the one line of the output that shows the assertion failing, copied exactly

      - id: shown
        when: test
        weigh: {test: f.id, quote: witness.quote if witness.shows else null}

      - id: mend
        seat: fixer
        when: shown.proof != "not-reproduced"
        goal: >-
          Mend this finding at its cause, and nothing else. Leave the tests and the check's set-up as they are. If
          the check's output on your last fix is shown, that fix is still in the files: patch on top of it.
        sees:
          - Finding: at_hand.finding
          - The plan, before any fix: at_hand.plan if round == 1 else null
          - Your test is in, and fails: failing.output if shown.holds else null
          - Your test is not in: (add_test.why or shown.why) if test.patches and not shown.holds else null
          - Your last patches were not written: previous.apply.why
          - The check on your last fix: previous.passing
        returns:
          patches: {type: patches, about: none if it should not or cannot be mended here}
          summary: {type: text, about: "what you changed, or why you did not, in a sentence"}

      - id: apply
        when: mend.patches
        write: {fix: f.id, patches: mend.patches}

      - id: passing
        when: apply.written
        check: args.check

      - id: kept
        when: mend and (not mend.patches or round == 3 or passing.passed or (apply.written and not args.check))
        weigh: {fix: f.id}

  - id: mended
    when: any(r.kept.holds for r in mending.rounds)
    freeze: again

  - use: recheck.review
    after: [mended]

  - use: recheck.refute

  - use: recheck.recheck
    examines: f in findings if f.open and f.carried and f.proof != "not-reproduced"

show:
  - heading: Fixes
    for: r in mending.rounds if r.kept or r.shown.proof == "not-reproduced"
    columns:
      Finding: "{r.at_hand.finding.id}"
      Changed: '{"yes" if r.kept.holds else "no"}'
      The fixer says: "{r.mend.summary or r.test.summary}"
