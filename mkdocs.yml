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
  - docstrata:
      # These pages or sections were rewritten for 0.2, but what they describe is as old as 0.1.
      since:
        index.md: false
        building.md: false
        from-docusaurus.md#What you must redo: false
        editing.md: false
        links.md#Fix them in all versions: false
        links.md#links check: false
        links.md#links fix: false
        links.md#links replace OLD_URL NEW_URL: false
        links.md#links crawl [URL]: false
        links.md#--summary FILE: false
        publishing.md#--remote NAME: false
        diagrams.md#Go: false
        diagrams.md#Keep diagrams current: false
        translations.md#Search: false
        settings.md#Publishing: false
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
