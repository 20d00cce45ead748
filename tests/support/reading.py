"""A small site with four versions, in either dialect, and what a reader does on it."""

from html import escape

from axe_playwright_python.sync_playwright import Axe

BASE = "/team/site/"
MARKUP = '<img src=x onerror="alert(1)">&amp;'
TITLE = "<i>All</i> &amp; tags"
"""Tamer, as Material's own sidebar writes a page's title as HTML in the mkdocs dialect."""
PHONE = {"width": 375, "height": 700}
FILLER = "".join(f"Paragraph {number} makes the page long enough to scroll.\n\n" for number in range(40))


def _queues(new):
    return (
        '---\ndescription: Share a "cluster" & more\nimage: /img/card.png\n---\n# Queues\n\n'
        f"A job waits in the {'fairest' if new else 'longest'} queue. See [states]({'../ref' if new else '../design'}/states.md).\n\n"
        f"| Setting | Default |\n|---|---|\n| limit | {50 if new else 10} |\n"
        + ("| share | weight |\n" if new else "")
        + f"\n```yaml\nname: reports\nlimit: {20 if new else 5}\n```\n"
    )


def _states(new):
    return f"# States\n\n{FILLER}## {'Watching jobs' if new else 'Watching a job'}\n\n{FILLER}## Limits\n\n{FILLER}"


def sources():
    files = {
        "pages/about.md": "# About\n\nNo version.\n",
        "pages/index.md": (
            "---\nlayout: landing\n---\n# Welcome\n\nA pitch.\n\n[About](about.md)\n\n"
            "## Features\n\n### Fast\n\nVery.\n\n### Small\n\nQuite.\n"
        ),
        "job.csv": "source,event,target\nQueued,start,Running\n",
        "diagrams/job.yml": "title: Job\nfile: job.csv\n",
    }
    for name in ("1.0", "1.1", "2.0", "next"):
        folder = "docs" if name == "next" else f"versioned_docs/version-{name}"
        is_new = name in ("2.0", "next")
        pages = {
            "index.md": "# Home\n",
            "guide/a-start.md": "# Start\n\nBegin here.\n",
            "guide/queues.md": _queues(is_new),
            f"{'ref' if is_new else 'design'}/states.md": _states(is_new),
            "ref/machine.md": "# Machine\n\n![Job](diagram:job)\n",
        }
        if name != "1.0":
            pages["guide/retries.md"] = "# Retries\n\nA job runs again.\n"
        if not is_new:
            pages["guide/cron.md"] = "# Cron\n\nOld schedules.\n\n## Zodiac syntax\n\nStars.\n"
            pages["guide/tags.md"] = f"---\ntitle: '{TITLE}'\n---\n# {escape(TITLE)}\n"
        if name == "next":
            pages["guide/a-start.md"] += "\n`<img src=x onerror=alert(1)>`\n"
            pages["guide/deadlines.md"] = "# Deadlines\n"
        files |= {f"{folder}/{path}": text for path, text in pages.items()}
        files[f"diagrams/job/{name}.yml"] = (
            "initial: Queued\ntransitions:\n- [Queued, start, Running]\n"
            + "- [Running, fail, Retrying]\n" * is_new
        )
    return files


def configure(project, dialect="mkdocs", config=None, **options):
    settings = {
        "dialect": dialect,
        "prefix": "docs",
        "pages": "pages",
        "versions": {"1.0": {"title": f"1.0 {MARKUP}"}},
        "announcement": "Read [about us](/about/)",
        "navbar": [
            {"label": "Docs", "href": "/docs/"},
            {"label": "More", "items": [{"label": "About <b>", "href": "/about/"}]},
        ],
        "footer": [{"title": "Project", "items": [{"label": "About us", "href": "/about/"}]}],
    }
    own = {"site_url": f"https://example.org{BASE}", "repo_url": "https://github.com/example/site"}
    return project.configure(own | (config or {}), **settings | options)


def visit(tab, url):
    tab.goto(url)
    arrive(tab)


def arrive(tab, url=None):
    if url:
        tab.wait_for_url(url)
    tab.wait_for_selector("[data-ready]", state="attached")


def row(tab, version):
    """A version's row in the selector, which is opened."""
    if not tab.locator(".ds-versions[open]").count():
        tab.click(".ds-versions summary")
    return tab.locator(".ds-versions a").filter(
        has=tab.locator(f".ds-row__title:text-matches('^{version}( |$)')")
    )


def serious_violations(tab):
    ours = ".ds-bar .ds-line .ds-notice .ds-footer .ds-announcement .ds-landing .ds-changes .ds-missing"
    selectors = f"{ours} .ds-comparison-bar .ds-mark ins del .ds-elsewhere".split()
    found = Axe().run(tab, {"include": [[selector] for selector in selectors]}).response["violations"]
    return [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in found
        for node in violation["nodes"]
        if violation["impact"] in ("serious", "critical")
    ]
