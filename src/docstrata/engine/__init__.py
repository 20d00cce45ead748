"""The loop, which runs MkDocs and Material, or their forks. No other package imports them."""

from docstrata.engine.forks import choose_mkdocs

choose_mkdocs()
