name: Refresh the docs' links and diagrams

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: docs-refresh
  cancel-in-progress: false

env:
  CONFIG: "mkdocs.yml"

jobs:
  links:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
      pull-requests: write
    steps:
      # The history dates each dead link, for the archived copy that is suggested.
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          submodules: false
          lfs: false
      - uses: ./.github/docstrata
      # Links that are left to mend by hand fail the command, but it has then written its summary.
      - name: Fix links
        run: >-
          docstrata links fix -f "$CONFIG" --external --write --summary "$RUNNER_TEMP/links.md"
          || test -s "$RUNNER_TEMP/links.md"
      - name: Show the summary
        run: cat "$RUNNER_TEMP/links.md" >> "$GITHUB_STEP_SUMMARY"
      - name: Open or update the pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: >-
          docstrata propose -f "$CONFIG" --branch docstrata/links
          --title "Refresh stale links in the docs" --body-file "$RUNNER_TEMP/links.md"

  # A definition's `command` runs fetched code. So this job may write nothing, keeps no credentials in its
  # checkout, and saves no cache that a later job would trust.
  read-diagrams:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          submodules: false
          lfs: false
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install
        run: python -m pip install --quiet --requirement .github/docstrata/requirements.txt
      - name: Read the state machines from the code
        shell: bash
        run: |
          mkdir -p "$RUNNER_TEMP/diagrams"
          docstrata diagrams sync -f "$CONFIG" 2>&1 | tee "$RUNNER_TEMP/diagrams/summary.md"
          git add --all
          git diff --cached --no-renames -- '*.yml' > "$RUNNER_TEMP/diagrams/tables.patch"
      - uses: actions/upload-artifact@v6
        with:
          name: diagrams
          path: ${{ runner.temp }}/diagrams
          retention-days: 1

  diagrams:
    needs: read-diagrams
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          submodules: false
          lfs: false
      - uses: ./.github/docstrata
      - uses: actions/download-artifact@v6
        with:
          name: diagrams
          path: ${{ runner.temp }}/diagrams
      - name: Take the stored tables, and nothing else that the other job changed
        run: >-
          git apply --allow-empty --include 'diagrams/*/*.yml' --include '*/diagrams/*/*.yml'
          "$RUNNER_TEMP/diagrams/tables.patch"
      - name: Open or update the pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: >-
          docstrata propose -f "$CONFIG" --branch docstrata/diagrams
          --title "Bring the docs' state machines up to date" --body-file "$RUNNER_TEMP/diagrams/summary.md"
