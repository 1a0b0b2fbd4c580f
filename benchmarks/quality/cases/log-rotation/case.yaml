version: 1
labels: model-labelled
target: plan.md
defects: []
