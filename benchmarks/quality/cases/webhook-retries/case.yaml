version: 1
labels: model-labelled
target: plan.md
defects:
  - about: A retry after a failed receipt credits the customer again; handle is not idempotent.
    places: [plan.md:6-7, handler.py:4-6]
    mentions: [idempoten, twice, double, duplicate]
  - about: A deploy empties the queue, and the provider has already been told not to send the events again.
    places: [plan.md:8-11]
    mentions: [restart, deploy, crash]
