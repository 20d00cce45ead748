"""One page of the docusaurus dialect, rendered without a site around it."""

import re

from selectolax.lexbor import LexborHTMLParser

from docstrata.dialects.docusaurus.mdx.render import render


class Rendered:
    def __init__(self, text, files=None, *, highlight=False, **components):
        self.document = render(text, (files or {}).get, components=components, highlight=highlight)
        self.html = self.document.html(reference.destination for reference in self.document.references)
        self.findings = [(f.file, f.line, f.severity, f.message) for f in self.document.findings]

    @property
    def brief(self):
        """The HTML without permalinks, wrappers of code, and line feeds beside tags."""
        html = re.sub(r'<a class="headerlink".*?</a>', "", self.html)
        html = re.sub(r'<div class="[^"]*highlight"><pre><span></span><code>', "<pre>", html)
        return re.sub(r"(?<=>)\n|\n(?=<)", "", html.replace("</code></pre></div>", "</pre>"))

    def css(self, selector):
        return LexborHTMLParser(self.html).css(selector)

    def texts(self, selector):
        return [node.text().strip() for node in self.css(selector)]
