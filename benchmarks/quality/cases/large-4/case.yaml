version: 2
labels: model-labelled
half: report
repository: https://github.com/browser-use/browser-use
commit: c4ffaca6e79bb0128876bb0b358728e74ecd7a1b
defects:
  - fixed_by: 5e811e2ba4db69b8e083a09661aed1e00f2c5b76
    about: >-
      is_server_running tests for the session's process with os.kill(pid, 0). On Windows, which the command sets out
      to support, that is no test of existence, so the check for a running server fails or disturbs it.
