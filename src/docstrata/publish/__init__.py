"""Committing a built site to the published branch, and pushing it."""
