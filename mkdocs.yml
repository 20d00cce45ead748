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
