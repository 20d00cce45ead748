"""What the versions of a site have in common, and how they differ."""
