"""Docusaurus lets an entry of a sidebar or a menu be raw HTML. Only its words and its link are kept."""

import re
from html import unescape


def words_and_link(html: str) -> tuple[str, str]:
    """Either may be empty."""
    link = re.search(r"""<a\s[^<>]*?href=(["'])([^<>]*?)\1""", html)
    return " ".join(unescape(re.sub(r"<[^<>]*>", " ", html)).split()), unescape(link[2]) if link else ""
