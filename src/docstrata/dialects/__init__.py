"""Everything that knows one of the two dialects, mkdocs and docusaurus."""
