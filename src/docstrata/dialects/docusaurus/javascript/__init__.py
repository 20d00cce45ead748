"""Reads values from JavaScript and TypeScript, without running any of it."""
