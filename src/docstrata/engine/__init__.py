"""Composition through MkDocs and Material, or their forks. Nothing outside this package imports them."""

from docstrata.engine.forks import choose_mkdocs

choose_mkdocs()
