"""Checking links, inside the site and outside it, and fixing them in every version."""
