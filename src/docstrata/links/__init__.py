"""Judging links, inside the site and outside it, and mending them in the sources."""
