- id: docstrata-check
  name: docstrata check
  description: Report the links, examples and diagrams that this commit breaks.
  entry: docstrata check --since HEAD
  language: python
  # A deleted page, or code behind a diagram, can break pages that the commit does not touch.
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
