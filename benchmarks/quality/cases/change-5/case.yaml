version: 2
labels: model-labelled
half: tune
repository: https://github.com/encode/httpcore
commit: 2e7cfebe96bbacf1b9f863afa0df506c2d0698bc
defects:
  - fixed_by: 506ccac9480bbfd16500cc233363b524af33e930
    about: >-
      The asynchronous tunnel calls read_body on the proxy's answer to CONNECT without awaiting it, so that response
      is never read or closed.
