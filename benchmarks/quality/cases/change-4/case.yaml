version: 2
labels: model-labelled
half: report
repository: https://github.com/encode/httpx
commit: 27df5e49c7a97a17f68862a3fa901c11e30a4b5a
defects:
  - fixed_by: 10b60d47c71e352f06c418f31095f381ea36c6b8
    about: >-
      For a response whose loaded body is empty, iter_bytes and aiter_bytes take the body's length as the chunk size,
      and range() raises ValueError on a step of zero.
