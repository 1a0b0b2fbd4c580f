version: 2
labels: model-labelled
half: report
repository: https://github.com/browser-use/browser-use
commit: 6dcf479fc6d2f2b26ed2c0a4c0f161b0254c3396
defects:
  - fixed_by: 8406528c0855ae7f121cc24661720cf9530367f3
    about: >-
      The MCP server's content extraction puts the query in a field's default and builds the action with no arguments.
      The controller dumps actions with exclude_unset, so it sees none, and the tool always answers that no content
      was extracted.
