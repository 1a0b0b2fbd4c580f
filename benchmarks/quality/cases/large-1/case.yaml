version: 2
labels: model-labelled
half: tune
repository: https://github.com/astral-sh/uv
commit: 4f87edbe66ab8612c6b13e218a55a116999a13d7
defects:
  - fixed_by: 8adf5b11ab92063fc369b963225e7cfbc9bfda3f
    about: >-
      When lower_requirement turns a Git entry of tool.uv.sources into a requirement, it sets `repository` to the URL
      that already has the `git+` prefix, the revision and the subdirectory. Later code adds them again
      (`git+git+https://...@rev@rev`), so an installed package never counts as satisfied.
