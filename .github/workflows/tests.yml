name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements/*.txt
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Run the tests and every check
        run: .ci/run

  # The scripts expect a POSIX layout of .venv, so these jobs install the same pins themselves.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
          cache-dependency-path: requirements/*.txt
      - name: Install
        run: |
          python -m pip install --quiet --requirement requirements/run.txt --requirement requirements/test.txt
          python -m pip install --quiet --no-deps --editable .
          python tests/support/install_browser.py
      - name: Run the tests
        run: python -m pytest --numprocesses auto --dist worksteal
        env:
          # The tests read and write their own files without naming an encoding.
          PYTHONUTF8: "1"
      - name: Build the manual, with the system's own encoding
        run: docstrata build --strict
