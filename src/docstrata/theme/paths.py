"""Where the theme's own files lie, for the code that writes them and the templates that link to them."""

HISTORY = "_history/"
"""The folder below the prefix with what pages load about other versions.

No version's name starts with `_`.
"""
CHANGES = "_changes/"
"""The folder of a version's "what changed" page."""
CHANGES_FILE = CHANGES + "index.html"
CHANGES_PLACE = "<h1 data-changes></h1>"
"""The placeholder in that page for the list, which is filled in later as it depends on the release before."""
FROM_ROOT = "site:"
"""`{{ "site:community/" | url }}` links to a path from the site's root, wherever the site is served."""
IN_LANGUAGE = "page-in:"
"""`{{ "page-in:zh/" | url }}` links to this very page in the site at that path from this site's root."""
SEARCH_INDEX = "search/search_index.json"


def markdown_name(file: str) -> str:
    """Return the path of a page's Markdown copy. It lies beside the page, so that relative links work."""
    return file.removesuffix(".html") + ".md"
