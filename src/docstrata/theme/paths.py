"""Where the theme's own files lie, for the code that writes them and the templates that link to them."""

HISTORY = "_history/"
"""Below the prefix: what pages load at run time about other versions. No version's name starts with `_`."""
CHANGES = "_changes/"
"""Within a version: its "what changed" page."""
CHANGES_FILE = CHANGES + "index.html"
CHANGES_PLACE = "<h1 data-changes></h1>"
"""In that page as the version composes it. The list comes later, as it depends on the release before."""
