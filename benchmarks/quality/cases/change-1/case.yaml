version: 2
labels: model-labelled
half: tune
repository: https://github.com/pallets/werkzeug
commit: 082e0e5b9c01fa3178ac0153413f082616f10914
defects:
  - fixed_by: f0a1733f52a7241f51cc519593233e8be6aeaa0e
    about: >-
      In the new DATA_START state the buffer still begins with the line break that ends the headers, and
      last_newline() searches all of it. When no boundary has arrived yet it can return that leading break, which is
      then not consumed and goes into the data of a large part.
