"""The mkdocs dialect within a version, through Python-Markdown and MkDocs itself."""
