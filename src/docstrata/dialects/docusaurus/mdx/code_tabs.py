"""Turns code blocks into tabs: those marked `npm2yarn`, and runs of those marked `tab`."""

import re
from html import escape

from docstrata.dialects.docusaurus.mdx import fences
from docstrata.dialects.docusaurus.mdx.context import File
from docstrata.dialects.docusaurus.mdx.package_managers import translate_commands
from docstrata.dialects.docusaurus.mdx.tabs import Tab, tab_sets
from docstrata.dialects.docusaurus.mdx.tree import Block, Fence, FenceTabs

_TAB = re.compile(r"""\stab(?:=(?:(\{[^{}]*+\})|"([^"]*+)"|'([^']*+)'))?(?!\S)""")
_LABEL = re.compile(r'''"label"\s*+:\s*+"([^"]*+)"''')
_SPAN = re.compile(r'"span"\s*+:\s*+([0-9]{1,4})')
_QUOTED = re.compile(r"""\btitle=(?:"[^"]*+"|'[^']*+')""")
_NAMES = {"js": "JavaScript", "ts": "TypeScript", "yarn": "Yarn", "bun": "Bun"}


def write_fence(file: File, fence: Fence) -> str:
    if "npm2yarn" not in fence.info.split():
        return fences.write_fence(file, fence.info, fence.code)
    tabs = []
    for manager in ("npm", *file.page.options.package_managers):
        code = fence.code if manager == "npm" else translate_commands(fence.code, manager)
        tabs.append(Tab(_NAMES.get(manager, manager), fences.write_fence(file, fence.info, code)))
    return tab_sets(file.page, tabs, "npm2yarn")


def write_fence_tabs(file: File, block: FenceTabs) -> str:
    tabs = [Tab(escape(label), "".join(write_fence(file, f) for f in group)) for label, group in block.tabs]
    return tab_sets(file.page, tabs, "code-examples")


def group_fences(blocks: list[Block]) -> list[Block]:
    """Return the blocks, with each run of code blocks that are marked `tab` joined into one."""
    grouped: list[Block] = []
    room = 0  # How many more code blocks the last tab spans.
    for block in blocks:
        if not isinstance(block, Fence):
            grouped.append(block)
            room = 0
            continue
        last = grouped[-1] if grouped else None
        if room > 0 and isinstance(last, FenceTabs):
            last.tabs[-1][1].append(block)
            room -= 1
        elif marker := _TAB.search(_QUOTED.sub("", block.info)):
            if not isinstance(last, FenceTabs):
                grouped.append(last := FenceTabs([]))
            last.tabs.append((_label(marker, fences.language_of(block.info)), [block]))
            span = _SPAN.search(marker[1] or "")
            room = int(span[1]) - 1 if span else 0
        else:
            grouped.append(block)
    return grouped


def _label(marker: re.Match[str], language: str) -> str:
    if in_json := _LABEL.search(marker[1] or ""):
        return in_json[1]
    return marker[2] or marker[3] or _NAMES.get(language, language) or "Text"
