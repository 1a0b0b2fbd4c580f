version: 2
labels: model-labelled
half: report
repository: https://github.com/encode/httpcore
commit: 21f60dd5679fbaf2565041aa9b9d69c74c3df813
defects:
  - fixed_by: 10a5b0a2b0047f0c301b0bb551e43463592f54fe
    about: >-
      The AnyIO stream raises ReadError at the end of the stream, where the other backends return empty data. A
      response whose body ends when the server closes the connection fails.
