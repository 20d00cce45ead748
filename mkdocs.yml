site_name: docstrata
site_description: Build the Markdown of every release into one documentation site.
theme:
  name: material
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
markdown_extensions:
  - admonition
  - attr_list
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
plugins:
  - search
  - docstrata
nav:
  - Start:
      - index.md
      - from-mike.md
      - from-docusaurus.md
  - Guides:
      - reading.md
      - editing.md
      - building.md
      - releasing.md
      - versions.md
      - backporting.md
      - publishing.md
      - links.md
      - diagrams.md
      - search.md
      - theme.md
      - translations.md
      - forks.md
  - Reference:
      - settings.md
      - commands.md
      - build-reference.md
      - version-reference.md
      - publish-reference.md
      - link-reference.md
      - diagram-reference.md
      - docusaurus-reference.md
      - docusaurus-markdown.md
      - history.md
      - limits.md
      - figures.md
  - Development:
      - architecture.md
      - contributing.md
