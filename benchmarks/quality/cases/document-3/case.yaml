version: 2
labels: model-labelled
half: tune
repository: https://github.com/rust-lang/rfcs
commit: 748a14973a9b0b9ad108f0e74b315296e6d2839f
target: text/0000-cargo-workspace.md
defects:
  - fixed_by: 53a973a6b422564c3904dedb203106f65d3f0d53
    about: >-
      It says that a virtual manifest with a bare `[workspace]` joins the crates below it. By its own rule members
      need edges both ways, and such a root has none to them, so `workspace.members` is required.
