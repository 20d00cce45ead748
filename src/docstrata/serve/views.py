"""What the preview adds to the site: its script, and errors as HTML."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from html import escape
from pathlib import Path

from docstrata.core import disk, limits
from docstrata.core.findings import Failure, Finding, merged
from docstrata.core.settings import Settings
from docstrata.sources.model import MDX

API = "/.docstrata/"
_MOST_ERRORS = 20
_STYLE = """<style>
#docstrata-errors{font:15px/1.5 system-ui,sans-serif;color:#eee;background:#221c1e;padding:1em 2em;
border-top:4px solid #ff6b6b;position:fixed;inset:auto 0 0;max-height:45vh;overflow:auto;z-index:9999}
#docstrata-errors.alone{inset:0;max-height:none;padding:2em max(2em,50vw - 30em)}
#docstrata-errors h1{font:600 1.2em system-ui,sans-serif;margin:0}
#docstrata-errors p{white-space:pre-wrap;overflow-wrap:anywhere;margin:1em 0 .5em}
#docstrata-errors b{color:#ff9d9d}
#docstrata-errors pre{font:13px/1.5 ui-monospace,monospace;background:#0006;padding:.75em;margin:0;
overflow:auto}
#docstrata-errors mark{background:#7a2630;color:#fff}
</style>"""


def with_script(page: bytes, state: str, is_broken: bool = False) -> bytes:
    """Append the reloading script after the page's end, so that the page itself stays as it is built."""
    data = f'data-state="{state}" data-api="{API}"' + ' data-broken="1"' * is_broken
    return page + f"<script {data}>{_script()}</script>".encode()


def error_page(settings: Settings, errors: Sequence[Finding]) -> bytes:
    head = (
        b'<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,">'
        b'<meta name="viewport" content="width=device-width"><title>Error</title><body>'
    )
    return head + error_panel(settings, errors, is_alone=True)


def error_panel(settings: Settings, errors: Sequence[Finding], is_alone: bool = False) -> bytes:
    if not (unique := merged(errors)):
        return b""
    rows = [_error(settings, error) for error in unique[:_MOST_ERRORS]]
    rows += [f"<p>and {len(unique) - _MOST_ERRORS} more</p>"] * (len(unique) > _MOST_ERRORS)
    opening = f'<section id="docstrata-errors" role="alert" class="{"alone" * is_alone}">'
    html = f"{opening}{_STYLE}<h1>The site does not build</h1>{''.join(rows)}</section>"
    return html.encode(errors="backslashreplace")


def _error(settings: Settings, error: Finding) -> str:
    place = f"<b>{escape(error.file)}:{error.line}</b>\n" if error.file else ""
    mend = f"\nmend: {escape(error.mend)}" if error.mend else ""
    return f"<p>{place}{escape(error.message)}{mend}</p>{_excerpt(settings, error)}"


def _excerpt(settings: Settings, error: Finding) -> str:
    """Return the lines around an error in a page.

    Only of pages: their text is the site's anyway, while settings may hold what readers must not see.
    """
    file = settings.root / error.file
    with suppress(Failure):
        if error.file.endswith(MDX) and disk.is_source(file, settings.project):
            lines = disk.read_text(file, error.file, limits.PAGE_BYTES).split("\n")
            first = max(error.line - 2, 1)
            near = {
                n: f"{n:4}  {escape(text[:200])}"
                for n, text in enumerate(lines[first - 1 : error.line + 2], first)
            }
            rows = (f"<mark>{row}</mark>" if n == error.line else row for n, row in near.items())
            return "<pre>" + "\n".join(rows) + "</pre>"
    return ""


@cache
def _script() -> str:
    return Path(__file__).with_name("reload.js").read_text(encoding="utf-8")
