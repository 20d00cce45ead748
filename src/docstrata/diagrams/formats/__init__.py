"""Readers of the formats that describe a machine as data: plain tables, DOT, Mermaid and SCXML."""
