"""Composition through MkDocs and Material. Nothing outside this package imports them."""
