name: Check the docs

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: docs-pull-request-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  CONFIG: "mkdocs.yml"

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      # GitHub checks out the pull request merged into its base, which is that commit's first parent.
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          submodules: false
          lfs: false
      - uses: ./.github/docstrata
      - name: Report what this change broke
        run: docstrata check -f "$CONFIG" --since HEAD^1 --format github
      - name: Build the preview
        id: preview
        if: ${{ !cancelled() }}
        run: docstrata build -f "$CONFIG" -d "$RUNNER_TEMP/preview"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.preview.outcome == 'success' }}
        with:
          name: docs-preview
          path: ${{ runner.temp }}/preview
          retention-days: 14
