name: Publish the docs

on:
  push:
    branches: ["main"]
  workflow_dispatch:

permissions: {}

# One publish at a time. Of the runs that wait, only the newest goes ahead.
concurrency:
  group: docs-publish
  cancel-in-progress: false

env:
  CONFIG: "mkdocs.yml"

jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          # The newest commit, even for a run that is started again later or from another branch.
          ref: "main"
      - uses: ./.github/docstrata
      - name: Publish
        run: docstrata publish -f "$CONFIG" --push
