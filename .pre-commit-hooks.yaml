- id: rebut
  name: rebut second-opinion
  description: Review what is being committed, and stop the commit unless the review is clear.
  # pre-commit lists no deleted files, so this always runs. A commit that changes nothing, such as a rewording, passes.
  entry: sh -c 'git diff --cached --quiet || exec rebut run second-opinion --staged "$@"' rebut
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
