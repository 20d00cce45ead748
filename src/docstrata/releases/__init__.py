"""Cutting and removing releases, and reaching the branch on which they are published."""
