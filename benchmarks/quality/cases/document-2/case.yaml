version: 2
labels: model-labelled
half: report
repository: https://github.com/ethereum/EIPs
commit: 667c51fa84bd62c149894e135438884fa20f5619
only: [EIPS]
target: EIPS/eip-7917.md
defects:
  - fixed_by: ff1c41222eaeeb727ecb880a3db48201673f3f82
    about: >-
      process_proposer_lookahead runs before the epoch advances, yet fills the last slots with the proposers of the
      current epoch plus MIN_SEED_LOOKAHEAD. That epoch is already in the vector; it should be the one after.
