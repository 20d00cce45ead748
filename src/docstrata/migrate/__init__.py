"""Migrates a site from a Docusaurus config, or from a branch that mike published."""
