version: 2
labels: model-labelled
half: report
repository: https://github.com/python/peps
commit: 9db7c1e5e7763e8d4371e3219d668f83001b557d
target: peps/pep-0788.rst
defects:
  - fixed_by: cf87fe4559f5714000f382d22e4ec9a655ca92bf
    about: >-
      The example of a library that logs to a file calls free() on the buffer from PyUnicode_AsUTF8, which belongs to
      the string object. Code that follows it corrupts the heap.
