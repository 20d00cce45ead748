"""The pace of requests to one host, and when to give it up."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from email.utils import mktime_tz, parsedate_tz

from docstrata.links.options import HostOptions

_TIMEOUTS_IN_A_ROW = 20


class Host:
    def __init__(self, options: HostOptions, max_wait: float) -> None:
        self.options = options
        self.given_up = ""
        """Why no more requests go to the host. It is empty while they do."""
        self._slots = asyncio.Semaphore(options.concurrency)
        self._queue = asyncio.Lock()
        self._next_start = 0.0
        self._patience = max_wait
        self._timeouts = 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait until a request may start, and hold one of the host's connections meanwhile."""
        async with self._slots:
            async with self._queue:
                # A pause may begin during the sleep. Counting from the due time keeps delays from adding up.
                due = time.monotonic()
                while not self.given_up and (wait := self._next_start - time.monotonic()) > 0:
                    due = self._next_start
                    await asyncio.sleep(wait)
                self._next_start = (
                    max(due, time.monotonic() - self.options.interval / 10) + self.options.interval
                )
            yield

    def pause(self, seconds: float) -> None:
        """Start no request for a while, or give up if the pauses add up to more than `max_wait`."""
        now = time.monotonic()
        self._patience -= max(0, now + seconds - max(now, self._next_start))
        if self._patience < 0:
            self.given_up = "the host asks for a longer wait than links.max_wait"
        else:
            self._next_start = max(self._next_start, now + seconds)

    def record(self, timed_out: bool) -> None:
        self._timeouts = self._timeouts + 1 if timed_out else 0
        if self._timeouts >= _TIMEOUTS_IN_A_ROW:
            self.given_up = "the host has stopped answering"


def retry_after(header: str) -> float | None:
    """Return the seconds that a Retry-After header asks for, as a number or as a date."""
    with suppress(ValueError, OverflowError):
        if header.strip().isdigit():
            return float(header)
        if date := parsedate_tz(header):
            return max(0, mktime_tz(date) - time.time())
    return None
