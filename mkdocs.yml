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
  - Tasks:
      - building.md
      - editing.md
      - releasing.md
      - versions.md
      - publishing.md
      - links.md
      - diagrams.md
      - docusaurus-markdown.md
      - translations.md
      - theme.md
  - Reference:
      - reading.md
      - history.md
      - search.md
      - diagram-reference.md
      - settings.md
      - commands.md
      - limits.md
      - figures.md
  - Development:
      - architecture.md
      - contributing.md
