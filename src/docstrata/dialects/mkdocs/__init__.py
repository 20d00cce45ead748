"""The mkdocs dialect: which files are pages, and where links and fences stand in them."""
