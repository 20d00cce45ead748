"""`--external` behind a proxy, which is one more face of the made-up web on loopback."""

import json

import pytest

from support.servers import PUBLIC, Web, page, redirect

ROUTES = {
    "https://a.test/": page(),
    "https://b.test/": page(),
    "https://b.test/in": redirect("https://inside.test/"),
    "https://inside.test/": page(),
    "https://untrusted.test/": page(),
    "http://plain.test/": page(),
}


@pytest.fixture
def web(project):
    with Web(project.root, ROUTES) as web:
        yield web


def check(project, web, urls, *arguments, names=None, is_walled=True, **variables):
    """The message for each URL that has one. Behind the wall, only the proxy can be connected to."""
    hosts = {"a.test": {"headers": {"X-Token": "for a"}}}
    project.configure(links={"retry_delay": 0, "retries": 1, "hosts": hosts})
    project.write({"docs/index.md": "".join(f"[link]({url})\n" for url in urls)})
    env = web.env({"inside.test": "127.0.0.1"} | (names or {}))
    if is_walled:
        network = json.loads(env["TEST_NETWORK"]) | {"routes": {f"127.0.0.1:{web.port}": web.port}}
        env["TEST_NETWORK"] = json.dumps(network)
    env |= dict.fromkeys(("https_proxy", "http_proxy"), f"http://me:pw@127.0.0.1:{web.port}") | variables
    found = project.findings("links", "check", "--external", *arguments, env=env)
    return {urls[finding["line"] - 1]: finding["message"] for finding in found}


def test_under_the_guard_a_tunnel_leads_to_a_vetted_address_and_serves_one_name(project, web):
    urls = [*ROUTES, "https://a.test/gone", f"http://127.0.0.1:{web.port}/"]
    found = check(project, web, urls)
    assert found.pop("https://a.test/gone").startswith("dead link")
    assert "TLS error" in found.pop("https://untrusted.test/")
    assert "unreachable" in found.pop("http://plain.test/")
    assert found == {}
    assert {(t.url, t.headers["Proxy-Authorization"]) for t in web.tunnels} == {
        (f"{PUBLIC}:443", "Basic bWU6cHc=")
    }
    assert len(web.tunnels) == len(web.requests) + 1
    assert {r.url: r.headers["X-Token"] for r in web.requests} == {
        **dict.fromkeys(["https://a.test/", "https://a.test/gone"], "for a"),
        **dict.fromkeys(["https://b.test/", "https://b.test/in"]),
    }
    assert not [r for r in web.requests if "Proxy-Authorization" in r.headers]
    assert not [t for t in web.tunnels if "X-Token" in t.headers]


def test_the_proxy_looks_names_up_only_where_private_addresses_are_allowed(project, web):
    urls, names = ["https://a.test/", "http://plain.test/"], {"a.test": None, "plain.test": None}
    found = check(project, web, urls[:1], names=names)
    assert "--allow-private" in found["https://a.test/"] and web.tunnels == []
    assert check(project, web, urls, "--allow-private", names=names) == {}
    assert [tunnel.url for tunnel in web.tunnels] == ["a.test:443"]
    assert sorted(request.url for request in web.requests) == sorted(urls)


@pytest.mark.parametrize(
    "variables",
    [{"no_proxy": "other.test, a.test"}, {"no_proxy": "*"}, {"https_proxy": "socks5://127.0.0.1"}],
)
def test_the_way_is_direct_where_no_proxy_applies(project, web, variables):
    assert check(project, web, ["https://a.test/"], is_walled=False, **variables) == {}
    assert (len(web.requests), web.tunnels) == (1, [])


@pytest.mark.parametrize(
    ("url", "variables", "cause"),
    [
        ("https://a.test:8443/", {}, "the proxy answers HTTP 403"),
        ("https://a.test/", {"https_proxy": "no-such-proxy.test:3128"}, "the proxy cannot be reached"),
        ("https://a.test/", {"https_proxy": "http://me:pw@b.test:3128"}, "the proxy cannot be reached"),
    ],
)
def test_the_proxys_trouble_makes_no_link_dead(project, web, url, variables, cause):
    assert check(project, web, [url], **variables) == {url: f"could not check {url}: {cause}"}
