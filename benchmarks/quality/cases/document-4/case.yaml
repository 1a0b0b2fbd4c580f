version: 2
labels: model-labelled
half: report
repository: https://github.com/ethereum/EIPs
commit: 80c580b2ad323eb2797058801467b160ae2d5968
only: [EIPS]
target: EIPS/eip-8130.md
defects:
  - fixed_by: 257357a1447cbc13541fd8a0e5cff5b4034f5ed4
    about: >-
      The payer signs a hash of the `from` field, which is empty when the sender is a plain key account. The signature
      is then tied to no sender, and another account can reuse it with the same fields to spend the payer's gas.
