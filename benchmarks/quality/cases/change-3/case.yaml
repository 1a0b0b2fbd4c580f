version: 2
labels: model-labelled
half: tune
repository: https://github.com/encode/httpx
commit: 248aa580a1931840acb1dfc22524f2ad71d63b61
defects:
  - fixed_by: ad5e6eb8b0bd4a23218f835cf70025f2f7897cc0
    about: >-
      When a chunk has no line ending, LineDecoder replaces its buffer with the chunk instead of appending to it. A
      line that spans three or more chunks loses its beginning.
