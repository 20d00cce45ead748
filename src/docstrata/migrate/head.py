"""Works out the `head` setting and analytics, from what a Docusaurus config adds to every page's head."""

from html import escape
from urllib.parse import quote

from docstrata.dialects.docusaurus.javascript.values import to_text
from docstrata.migrate.chrome import site_html
from docstrata.migrate.option import Option

_TAG_MANAGER = (
    '<script>(window.dataLayer ||= []).push({{"gtm.start": Date.now(), event: "gtm.js"}})</script>\n'
    '<script async src="https://www.googletagmanager.com/gtm.js?id={}"></script>'
)


def head_html(config: Option, tag_manager: Option | None, base_path: str) -> str:
    tags = [_tag("meta", entry) for entry in config["themeConfig"]["metadata"].items("head")]
    if config["noIndex"].read(bool, "head"):
        tags.append('<meta name="robots" content="noindex, nofollow">')
    for entry in config["headTags"].items("head"):
        if entry.keys("head") and (name := entry["tagName"].text("head")).replace("-", "").isalnum():
            tags.append(_tag(name, entry["attributes"], entry["innerHTML"].text("head")))
    for sheet in config["stylesheets"].items("head"):
        # Formulas are drawn by MathJax, which has no use for KaTeX's styles.
        if "katex" in str(sheet.peek("href") or sheet.value):
            sheet.settle()
        else:
            tags.append(_tag("link", sheet, url_name="href", rel="stylesheet"))
    tags += [_tag("script", script, url_name="src") for script in config["scripts"].items("head")]
    if tag_manager and (container := tag_manager["containerId"].text("head")):
        tags.append(_TAG_MANAGER.format(quote(container)))
    html = site_html("\n".join(filter(None, tags)), base_path)
    return html and f"{html}\n"


def _tag(name: str, given: Option, content: str = "", url_name: str = "", **defaults: str) -> str:
    """Write one tag for the head.

    `given` holds the attributes, or only the URL that `url_name` takes. A tag in doubt is left out.
    """
    values: dict[str, str | bool] = dict(defaults)
    if url_name and isinstance(given.value, str):
        values[url_name] = given.value
    else:
        for key in given.keys("head"):
            value = given[key].value
            values[key] = value if isinstance(value, bool) else _attribute_text(given[key])
            given.is_doubtful |= given[key].is_doubtful and given[key].value is None
        if given.is_doubtful:
            return ""
    attributes = "".join(
        f" {escape(key)}" if value is True else f' {escape(key)}="{escape(value)}"'
        for key, value in values.items()
        if value
    )
    return f"<{name}{attributes}>" + ("" if name in ("base", "link", "meta") else f"{content}</{name}>")


def _attribute_text(option: Option) -> str:
    return to_text(option.value) if isinstance(option.value, int | float) else option.text("head")


def analytics_settings(gtag: Option | None) -> dict[str, object]:
    """Return MkDocs' `extra`, with Google Analytics as Material takes it."""
    if not gtag or not (properties := gtag["trackingID"].texts("extra.analytics")):
        return {}
    if properties[1:]:
        gtag["trackingID"].leave(f"only the first tracking ID, {properties[0]}, was carried over")
    return {"analytics": {"provider": "google", "property": properties[0]}}
