"""Renders Docusaurus' Markdown as Material's HTML. `render` and `locate` are the ways in.

`blocks` reads a file's lines into a `tree`, `flow` writes that tree, and `inline` writes the text in it.
"""
