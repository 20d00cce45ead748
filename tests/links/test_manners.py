"""How `--external` treats hosts: reach, credentials, politeness, the cache, and no network."""

import socket
import threading
import time
from email.utils import formatdate

import pytest

from docstrata.links import reach
from docstrata.links.hosts import retry_after

from support.platforms import PATIENCE
from support.servers import Web, page, redirect


def check(project, web, urls, *arguments, code=0, env=None, **links):
    project.configure(links={"retry_delay": 0, **links})
    project.write({"docs/index.md": "".join(f"[link]({url})\n" for url in urls)})
    return project.findings(
        "links", "check", "--external", *arguments, code=code, env=web.env() | (env or {})
    )


@pytest.mark.parametrize(
    "address",
    [
        *(
            "127.0.0.1",
            "10.1.2.3",
            "172.16.0.1",
            "192.168.1.1",
            "169.254.1.1",
            "100.64.0.1",
            "0.0.0.0",
            "224.0.0.1",
        ),
        *(
            "::1",
            "::",
            "fe80::1",
            "fd00::1",
            "fec0::1",
            "::ffff:10.0.0.1",
            "64:ff9b::a00:1",
            "2002:a00:1::",
            "::10.0.0.1",
        ),
        *("127.1", "2130706433", "0177.0.0.1"),
    ],
)
def test_addresses_that_are_not_public(address):
    assert not reach.is_public(address)
    assert reach.looks_private(address)


def test_addresses_that_are_public():
    assert all(map(reach.is_public, ["1.2.3.4", "2a00::1", "::ffff:1.2.3.4", "64:ff9b::102:304"]))


def test_private_addresses_are_contacted_at_no_hop_and_under_no_name_unless_allowed(project):
    with Web(project.root, {}) as web:
        inside = [f"http://127.0.0.1:{web.port}/a", "http://localhost/b", "http://inside.test/c"]
        web.routes |= {f"http://out.test/{n}": redirect(f"{url}-hop") for n, url in enumerate(inside)}
        urls = [*inside, *web.routes]
        env = web.env({"inside.test": "127.0.0.1", "localhost": "127.0.0.1"})
        assert check(project, web, urls, env=env) == []
        assert sorted(request.url for request in web.requests) == list(web.routes)
        found = check(project, web, urls, "--allow-private", code=1, env=env)
        assert [f["rule"] for f in found] == ["dead-link"] * 6


def test_credentials_stay_with_their_host_and_off_plain_http(project):
    routes = {
        "https://api.test/a": (302, {"Location": "/b", "Set-Cookie": "session=1"}, ""),
        "https://api.test/b": redirect("https://other.test/c", 302),
        "https://other.test/c": page(),
        "http://api.test/plain": page(),
        "https://basic.test/": redirect("https://other.test/d", 302),
        "https://other.test/d": page(),
    }
    hosts = {"api.test": {"headers": {"Authorization": "Bearer ${TOKEN}", "X-Unset": "${NO_SUCH_VARIABLE}"}}}
    with Web(project.root, routes) as web:
        urls = ["https://api.test/a", "http://api.test/plain", "https://me:pw@basic.test/"]
        check(project, web, urls, env={"TOKEN": "s3cret"}, hosts=hosts)
    assert {r.url: r.headers["Authorization"] for r in web.requests} == dict.fromkeys(routes) | {
        "https://api.test/a": "Bearer s3cret",
        "https://api.test/b": "Bearer s3cret",
        "https://basic.test/": "Basic bWU6cHc=",
    }
    assert not [r for r in web.requests if "Cookie" in r.headers or "X-Unset" in r.headers]
    assert not [p for p in project.root.rglob("*") if p.is_file() and b"s3cret" in p.read_bytes()]


def test_a_host_that_asks_for_a_pause_waits_while_the_others_go_on(project):
    paused = threading.Event()

    def refuses_once(_handler):
        is_first = not paused.is_set()
        paused.set()
        return page("", 429, Retry_After="5") if is_first else page()

    routes = {"http://busy.test/1": refuses_once, "http://busy.test/2": page()}
    routes |= {"http://calm.test/1": lambda _: paused.wait(PATIENCE) and page(), "http://calm.test/2": page()}
    with Web(project.root, routes) as web:
        assert check(project, web, routes, concurrency=1) == []
    first, *later = (r.time for r in web.requests if "busy" in r.url)
    assert len(later) == 2
    assert min(later) >= first + 5
    assert web.asked("http://calm.test/2")[0].time < min(later)


def test_a_host_is_given_up_when_it_asks_too_much_or_never_answers(project):
    routes = {f"http://busy.test/{n}": page("", 429, Retry_After="86400") for n in range(5)}
    routes |= {f"http://mute.test/{n}": lambda handler: handler.rfile.read(1) for n in range(100)}
    with Web(project.root, routes) as web:
        found = check(project, web, routes, timeout=0.3, interval=0, hosts={"busy.test": {"concurrency": 1}})
    assert [f["rule"] for f in found] == ["unknown-link"] * 105
    assert len(web.requests) < 50


def test_retry_after_as_a_date():
    assert 50 < retry_after(formatdate(time.time() + 60, usegmt=True)) <= 60
    assert retry_after("soon") is None


def test_a_hosts_limits(project):
    active, most = [], []

    def slow(_handler):
        active.append(1)
        most.append(len(active))
        time.sleep(0.05)
        active.pop()
        return page()

    routes = {f"http://few.test/{n}": slow for n in range(8)} | {
        f"http://slow.test/{n}": page() for n in range(4)
    }
    with Web(project.root, routes) as web:
        check(
            project,
            web,
            routes,
            interval=0,
            hosts={"few.test": {"concurrency": 2}, "slow.test": {"interval": 1.5}},
        )
    assert max(most) <= 2
    times = [r.time for r in web.requests if "slow.test" in r.url]
    # The three intervals make 4.5 seconds, less any delay of the first request.
    assert times[-1] - times[0] > 2


@pytest.mark.parametrize("name_error", [socket.EAI_AGAIN, socket.EAI_NONAME])
def test_without_a_network_nothing_is_dead_and_nothing_is_cached(project, name_error):
    routes = {"http://a.test/": page(), "http://b.test/": page()}
    with Web(project.root, routes) as web:
        found = check(project, web, routes, env=web.env({"a.test": None, "b.test": None}, name_error))
        assert [f["rule"] for f in found] == ["unknown-link"] * 2
        assert check(project, web, routes) == []


def test_verdicts_expire(project):
    with Web(project.root, {"http://a.test/": [page(), page("", 404)]}) as web:
        assert check(project, web, web.routes) == []
        assert check(project, web, web.routes, cache_hours=1e-9, code=1)[0]["rule"] == "dead-link"


def test_a_dead_link_gets_the_wayback_address_of_its_release(project):
    text = "Bare, too: http://a.test/gone\n"
    project.configure(links={"retry_delay": 0}).write(
        {"docs/index.md": text, "versioned_docs/version-1/index.md": text}
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", "2021-03-04T12:00:00Z")
        project.commit()
    project.write({"versioned_docs/version-1/later.md": "# Later\n"}).commit()
    with Web(project.root, {"http://a.test/": page()}) as web:
        found = project.findings("links", "check", "--external", code=1, env=web.env())
    assert [f["mend"] for f in found] == [
        "perhaps https://web.archive.org/web/http://a.test/gone",
        "perhaps https://web.archive.org/web/20210304/http://a.test/gone",
    ]
