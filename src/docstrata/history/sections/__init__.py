"""Which sections, table rows and definitions of different versions are the same, and what follows from it."""
