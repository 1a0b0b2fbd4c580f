version: 2
labels: model-labelled
half: tune
repository: https://github.com/ethereum/EIPs
commit: 940e395352316541ad0b47e02901f99e90f933e0
only: [EIPS]
target: EIPS/eip-7701.md
defects:
  - fixed_by: db58024cad5487bc6a3cc4af0049570c3ff0d780
    about: >-
      The state transition takes its snapshot before the sender's and the paymaster's validation. A failed
      post-operation frame therefore undoes the validation phase too, though the text says that only the execution is
      reverted.
