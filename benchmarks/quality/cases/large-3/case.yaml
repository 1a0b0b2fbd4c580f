version: 2
labels: model-labelled
half: tune
repository: https://github.com/astral-sh/uv
commit: c19a294a48351ca84f18149fd6bcbf17d9e20bd9
defects:
  - fixed_by: eb9ad6c8c0e110e0173e9b1acd28eecd7c4b2387
    about: >-
      Displaying a DisplaySafeUrl masks any user name that has no password, the conventional `git` of an SSH address
      included. Output that is made by displaying the URL, such as `uv export`, now holds `git+ssh://****@host/...`,
      which cannot be installed.
