"""Marks TeX between dollar signs as pymdownx.arithmatex does, for KaTeX or MathJax."""

import re
from html import escape

# Stricter than remark-math, which a site must opt into: `$5 to $6` and `$HOME/$USER` stay text.
INLINE = re.compile(
    r"(?<!\$)(?:\$\$((?>[^$\\`]|\\.)++)\$\$|\$(?!\s)((?>[^$\\`]|\\.)++)(?<!\s)\$(?![A-Za-z0-9_{($]))",
    re.DOTALL,
)


def write_inline(match: re.Match[str]) -> str:
    return f'<span class="arithmatex">\\({escape(match[1] or match[2], quote=False)}\\)</span>'


def write_display(tex: str) -> str:
    return f'<div class="arithmatex">\\[\n{escape(tex, quote=False)}\\]</div>\n'
