"""Reads the entries of a sidebar or a menu that are raw HTML. Only their text and their link are kept."""

import re
from html import unescape


def words_and_link(html: str) -> tuple[str, str]:
    """Return the text and the link of some HTML. Either may be empty."""
    link = re.search(r"""<a\s[^<>]*?href=(["'])([^<>]*?)\1""", html)
    return " ".join(unescape(re.sub(r"<[^<>]*>", " ", html)).split()), unescape(link[2]) if link else ""
