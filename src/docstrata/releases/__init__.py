"""Cutting, removing and listing versions."""
