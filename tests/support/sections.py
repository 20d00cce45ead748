"""A site whose sections are added, dropped, renamed, grouped and moved from release to release."""

from support.reading import FILLER, MARKUP

VERSIONS = ("1.0", "1.1", "1.2", "2.0", "next")
ODD_TITLE = f"`{MARKUP}` flag"


def _endpoint(title, level, text, path):
    return (
        f"{'#' * level} {title}\n\n{text}\n\nURL: `/v1/{path}`\n\nMethod: GET\n\nAuth required: no\n\n"
        f"### Success response\n\nCode: 200\n\n{FILLER[:600]}\n\n### Error response\n\nCode: 500\n\n"
    )


_METRICS = _endpoint("Metrics", 2, "Exports every counter and histogram for a Prometheus server.", "metrics")
_ALL_USERS = "Lists what all tenants consume across the whole partition, one by one."
_ONE_USER = "Shows how much a single named account holds right now, queue after queue."


def _api(age):
    parts = ["# API\n\n"]
    if age >= 1:
        parts.append(_endpoint("Batch events", 2, "Fetches past happenings from the ring buffer.", "events"))
    parts.append(_endpoint("Health", 2, "Tells whether the scheduler is alive.", "health"))
    if age < 2:
        parts += ["## UsersTracker\n\n", _endpoint("Get users usage", 3, _ALL_USERS, "users")]
        parts += ["## UserTracker\n\n", _endpoint("Get specific usage", 3, _ONE_USER, "user"), _METRICS]
    else:
        parts += ["## User quota\n\n", _endpoint("All accounts", 3, _ALL_USERS, "users")]
        parts.append(_endpoint("One of them", 3, _ONE_USER, "user"))
    if age < 3:
        parts.append(_endpoint("Periodic dump", 2, "Writes the state to disk at intervals.", "dump"))
    else:
        parts.append(_endpoint("Event stream", 2, "Keeps a connection open for live updates.", "stream"))
    return "".join(parts)


def _settings(age):
    def setting(name):
        return f"### {name}\n\nSets this for placeholder pods.\n\nA change needs a restart.\n\n"

    rows = {"timeout": True, "pool.size": age >= 1, "legacy.mode": age < 3}
    table = "".join(f"| `{name}` | on |\n" for name, is_there in rows.items() if is_there)
    return "".join(
        [
            f"# Settings\n\n| Name | Default |\n|---|---|\n{table}\n## Terms\n\nQueue\n:   Holds jobs.\n\n",
            "Gang\n:   Starts together.\n\n" * (age >= 2),
            "## Service\n\n" + setting("service.placeholderImage"),
            setting("service.placeholderUser" if age >= 3 else "service.placeholderName"),
            f"{FILLER}## Limits\n\nAt most {10 if age < 2 else 50} jobs wait.\n\n{FILLER}",
            "## Quotas\n\nEach team has one.\n\n### Hard quotas\n\nThese refuse work.\n\n" * (age >= 1),
            "### Soft quotas\n\nThese only warn.\n\n" * (age >= 3),
            f"## {ODD_TITLE}\n\nIt is not released.\n" * (age >= 4),
        ]
    )


def write(project, config=None, **options):
    files = {
        "pages/index.md": '# Welcome\n\n<a href="latest/settings/">The settings</a>\n',
        "pages/community/downloads.md": "# Downloads\n",
        "job.csv": "source,event,target\nQueued,start,Running\n",
        "diagrams/job.yml": "title: Job\nfile: job.csv\n",
    }
    for age, name in enumerate(VERSIONS):
        pages = {"index.md": "# Home\n", "api.md": _api(age), "settings.md": _settings(age)}
        pages["guide/start.md"] = "# Start\n\nBegin here.\n"
        if age < 2:
            pages["guide/cron.md"] = "# Cron\n\nOld schedules.\n"
        else:
            pages["cluster.md"] = f"# Cluster\n\n## Nodes\n\nThe machines.\n\n{_METRICS}"
        folder = "docs" if name == "next" else f"versioned_docs/version-{name}"
        files |= {f"{folder}/{path}": text for path, text in pages.items()}
        transitions = "- [Queued, start, Running]\n" + "- [Running, fail, Failed]\n" * (age >= 2)
        files[f"diagrams/job/{name}.yml"] = f"initial: Queued\ntransitions:\n{transitions}"
    config = {"markdown_extensions": ["def_list", {"toc": {"permalink": True}}]} | (config or {})
    return project.write(files).configure(config, pages="pages", **options)
