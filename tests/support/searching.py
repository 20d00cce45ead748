"""What a reader does with the search box."""

import re

from playwright.sync_api import expect

RESULT = ".md-search-result__link"
STATUS = ".md-search-result__meta"


def type_query(tab, words):
    """Open the box with its key if it is closed, and replace what it holds in one go, so that one answer comes."""
    if not tab.is_checked("#__search"):
        tab.keyboard.press("/")
    tab.keyboard.press("Control+A")
    tab.keyboard.press("Backspace")
    expect(tab.locator(STATUS)).to_have_text(re.compile("Type to start|键入以开始"))
    tab.keyboard.insert_text(words)


def search(tab, words, folder=""):
    """Give the URLs of the results, without the folder, once the whole text has been searched."""
    type_query(tab, words)
    expect(tab.locator(STATUS)).to_have_text(re.compile("matching document|符合条件"))
    return [
        url.removeprefix(folder) for url in tab.locator(RESULT).evaluate_all("all => all.map(a => a.href)")
    ]
