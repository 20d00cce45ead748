"""The versions of a site, and the tree of files that each is built from."""
