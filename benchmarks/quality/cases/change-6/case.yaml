version: 2
labels: model-labelled
half: report
repository: https://github.com/pallets/click
commit: 43a7d70f1e2a4a929af99b848612e0fd478e6e50
defects:
  - fixed_by: 34723d12b1e5abe1459813ce0596535da53b55d8
    about: >-
      The pager's path is passed through Path.resolve(), which follows symbolic links. Where `less` or `more` is a
      link to a multi-call program such as BusyBox, that program is started under its own name and does not page.
