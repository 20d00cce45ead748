"""The theme around an article, with the parts that do not vary rendered once."""
