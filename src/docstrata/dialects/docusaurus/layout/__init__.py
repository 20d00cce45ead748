"""Reads Docusaurus' site layout: which files are pages, their URLs, sidebars, the blog and translations."""
