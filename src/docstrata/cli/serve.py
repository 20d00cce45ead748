"""`docstrata serve`."""

import signal
from contextlib import ExitStack, suppress
from urllib.parse import quote

import click

from docstrata.cli import report
from docstrata.cli.options import config_option
from docstrata.core.cache import open_cache
from docstrata.core.settings import Settings


@click.command("serve")
@config_option
@click.option("-a", "--dev-addr", metavar="HOST:PORT", help="Where to listen.  [default: 127.0.0.1:8000]")
def command(settings: Settings, dev_addr: str | None) -> None:
    """Preview the whole site, and reload it on each save."""
    from docstrata.serve.live import LiveSite
    from docstrata.serve.server import Server

    address = dev_addr or settings.config.get("dev_addr", str, "127.0.0.1:8000")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with open_cache(settings.root) as cache, suppress(KeyboardInterrupt):
        site = LiveSite(settings, cache, lambda findings: report.show(findings, "text"))
        with ExitStack() as stack:
            stack.callback(site.stop)
            server = stack.enter_context(Server(address, site))
            url = server.origin + settings.base_path
            report.say(f"Serving the site at {url}")
            unreleased = url + quote(f"{settings.prefix}{settings.unreleased}/")
            report.say(f"The pages of {settings.name_of(settings.docs_dir)}/ are at {unreleased}")
            if not server.is_private:
                report.say("Other machines can reach this address, and read the unreleased pages.")
            server.run()
