"""Markdown to HTML, once for each distinct page."""
