version: 2
labels: model-labelled
half: tune
repository: https://github.com/rust-lang/rfcs
commit: 39e03e3da8ca9c47cffed4803550823860685301
target: text/0000-target-feature-1.1.md
defects:
  - fixed_by: aa79d09670dda105e9775411caa31bc2d06b2be1
    about: >-
      The reference section allows a safe call only from a function with exactly the same target features, while the
      guide and the argument for soundness allow any caller that has at least those features.
