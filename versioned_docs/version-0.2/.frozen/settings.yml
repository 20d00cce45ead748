site_description: Build the Markdown of every release into one documentation site.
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
