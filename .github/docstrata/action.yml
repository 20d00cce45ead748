name: Set up docstrata
description: Install docstrata and the site's plugins, and keep the build's cache between runs.

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        cache: pip
        cache-dependency-path: .github/docstrata/requirements.txt
    - name: Install
      shell: bash
      run: |
        python -m pip install --quiet --requirement .github/docstrata/requirements.txt
        # MaterialX has the same files as Material, which docstrata brings along.
        if fork=$(grep -io '^mkdocs-materialx[^[:space:]]*' .github/docstrata/requirements.txt); then
          python -m pip uninstall --quiet --yes mkdocs-material
          python -m pip install --quiet --force-reinstall --no-deps "$fork"
        fi
    - uses: actions/cache@v5
      with:
        path: ".cache/docstrata"
        # A saved cache cannot be updated, so each run saves its own and starts from the newest.
        key: docstrata-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: docstrata-
