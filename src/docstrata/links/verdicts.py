"""What a server said of a URL, and the verdict that follows from it by the table in verdicts.yml."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Literal, NamedTuple

import yaml

Event = Literal["ok", "redirected", "missing", "busy", "refused", "private", "offline", "exhausted"]

PERMANENT = (301, 308)
REDIRECTS = (*PERMANENT, 302, 303, 307)

_TABLE = yaml.load(files(__package__).joinpath("verdicts.yml").read_bytes(), yaml.CSafeLoader)
TRANSITIONS: dict[tuple[str, str], str] = {(old, event): new for old, event, new in _TABLE["transitions"]}
INITIAL: str = _TABLE["initial"]
FINAL = frozenset(TRANSITIONS.values()) - {state for state, _ in TRANSITIONS}


class Reply(NamedTuple):
    """The outcome of one request."""

    url: str
    event: Event
    cause: str
    """The outcome in words, such as `HTTP 404`."""
    status: int = 0
    """It is 0 if no server answered."""
    location: str = ""
    """Where a redirect leads, as a full URL."""
    title: str = ""
    anchors: frozenset[str] | None = None
    """They are unknown for a file that is not HTML, a body cut short, or a page that scripts draw."""


@dataclass(frozen=True)
class Verdict:
    state: str
    replies: tuple[Reply, ...]
    """Each hop of the last try."""
    checked: float

    @property
    def last(self) -> Reply:
        return self.replies[-1]


def event_of_status(status: int) -> Event:
    if 200 <= status < 300:
        return "ok"
    if status in (404, 410):
        return "missing"
    return "busy" if status in (408, 429) or 500 <= status < 600 else "refused"


def event_of_chain(replies: tuple[Reply, ...]) -> Event:
    return "redirected" if replies[-1].event == "ok" and replies[0].status in PERMANENT else replies[-1].event
