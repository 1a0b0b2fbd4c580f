version: 2
labels: model-labelled
half: tune
repository: https://github.com/pallets/werkzeug
commit: 5a7c0dec029d296a5e8131c8db51ce19e28c0c58
defects:
  - fixed_by: 3a408edffde8a006a644d9c2d7bd32973421b924
    about: >-
      Only a final rule part has its pattern anchored at the end, and the matcher uses re.match. Any other dynamic
      part accepts a segment that only starts well: `/<int:id>` matches `/2abc`, and the rest is dropped.
