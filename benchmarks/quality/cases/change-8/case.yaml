version: 2
labels: model-labelled
half: report
repository: https://github.com/encode/httpx
commit: fbb21fb1ae78e75c0a5656b4035820c0e586ccc0
defects:
  - fixed_by: befa57c6f9f9fd0489a5ed738c1280f23a4c6bb7
    about: >-
      The clients pass the elapsed seconds to timedelta as its first positional argument, which is days, so
      response.elapsed is 86,400 times too long.
