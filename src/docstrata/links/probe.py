"""Taking each URL through the verdict's life cycle, all hosts at once."""

import asyncio
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

from docstrata.links import reach
from docstrata.links.client import CONNECTIONS, NO_SUCH_HOST, Client, open_client
from docstrata.links.options import LinkOptions
from docstrata.links.verdicts import FINAL, INITIAL, TRANSITIONS, Event, Reply, Verdict, event_of_chain

HOPS = 10


def probe(
    urls: Collection[str],
    options: LinkOptions,
    allow_private: bool,
    known_alive: Collection[str],
    record: Callable[[str, Verdict], None],
) -> None:
    """Fetch the URLs, and hand each verdict to `record`.

    `known_alive` are URLs that answered lately. Their hosts tell a missing host from a missing network.
    """

    async def run() -> None:
        # Look-ups run in these threads, and the time that one spends queueing counts as the server's.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(CONNECTIONS))
        async with open_client(options, allow_private) as client:
            prober = _Prober(client, options, [*known_alive, *urls])

            async def settle(url: str) -> None:
                record(url, await prober.verdict_of(url))

            await asyncio.gather(*map(settle, urls))

    asyncio.run(run())


class _Prober:
    def __init__(self, client: Client, options: LinkOptions, witnesses: list[str]) -> None:
        self._client, self._options, self._witnesses = client, options, witnesses
        self._requests: dict[tuple[str, int], asyncio.Task[Reply]] = {}
        self._online: asyncio.Task[bool] | None = None

    async def verdict_of(self, url: str) -> Verdict:
        state, attempt, replies = INITIAL, 0, tuple[Reply, ...]()
        while state not in FINAL:
            event: Event
            if state == "waiting" and attempt > self._options.retries:
                event = "exhausted"
            elif state == "suspect" and replies[-1].cause == NO_SUCH_HOST and not await self._is_online():
                event, replies = "offline", (*replies[:-1], Reply(url, "offline", "no network"))
            else:
                await asyncio.sleep(self._options.retry_delay * attempt)
                replies = await self._follow(url, attempt)
                event, attempt = event_of_chain(replies), attempt + 1
            state = TRANSITIONS[state, event]
        return Verdict(state, replies, time.time())

    async def _follow(self, url: str, attempt: int) -> tuple[Reply, ...]:
        replies = [await self._get(url, attempt)]
        while replies[-1].event == "redirected":
            url = replies[-1].location.partition("#")[0]
            if any(reply.url == url for reply in replies):
                replies.append(Reply(url, "refused", "a redirect loop", replies[-1].status))
            elif len(replies) > HOPS:
                replies.append(Reply(url, "refused", f"more than {HOPS} redirects", replies[-1].status))
            else:
                replies.append(await self._get(url, attempt))
        return tuple(replies)

    async def _get(self, url: str, attempt: int) -> Reply:
        """Fetch one hop. Chains that meet share their requests, and a retry repeats only what failed."""
        for turn in range(attempt + 1):
            if (url, turn) not in self._requests:
                self._requests[url, turn] = asyncio.create_task(self._client.get(url))
            reply = await self._requests[url, turn]
            if reply.event not in ("missing", "busy"):
                break
        return reply

    async def _is_online(self) -> bool:
        """Tell whether any name resolves. Without a network, some systems say "no such host" of all."""
        self._online = self._online or asyncio.create_task(self._any_name_resolves())
        return await self._online

    async def _any_name_resolves(self) -> bool:
        names = dict.fromkeys(urlsplit(url).hostname or "" for url in self._witnesses)
        for name in (name for name in names if not reach.is_literal(name) and not reach.looks_private(name)):
            with suppress(OSError, UnicodeError):
                return bool(await asyncio.get_running_loop().getaddrinfo(name, None))
        return False
