"""State machines: read from code, stored for each version, drawn, and set into pages."""
