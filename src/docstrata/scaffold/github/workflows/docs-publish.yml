name: Publish the docs

on:
  push:
    branches: ["main"]
    # A new tag is a new release, for a site whose versions follow its tags.
    tags: ["**"]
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
      pages: write
    steps:
      - uses: actions/checkout@v6
        with:
          # The newest commit, even for a run that is started by a tag, from another branch, or again later.
          ref: "main"
          submodules: false
          lfs: false
      # Plugins read dates and authors from it. `fetch-depth: 0` would get the published branch's too.
      - name: Fetch the history of the sources
        run: git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)"
      - uses: ./.github/docstrata
      - name: Publish
        run: docstrata publish -f "$CONFIG" --push
      # A push with the workflow's own token starts no Pages build, so one is requested.
      - name: Deploy to GitHub Pages
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          pages="repos/$GITHUB_REPOSITORY/pages"
          if ! source=$(gh api "$pages" --jq .build_type 2>&1); then
            case "$source" in
              *"HTTP 404"*) echo "::notice::GitHub Pages is off, so the site is only on its branch." ;;
              *) echo "$source"; exit 1 ;;
            esac
          elif [ "$source" = workflow ]; then
            echo "::warning::Set Pages to deploy from the published branch, in the repository's settings."
          else
            gh api --method POST "$pages/builds" --silent
          fi
