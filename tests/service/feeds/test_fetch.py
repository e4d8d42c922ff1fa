import gzip
import time
from email.utils import formatdate

import pytest
from requests_hardened import ip_filter

from corymb_service.feeds import fetch as module
from corymb_service.feeds.fetch import FetchError, PrivateAddressError, fetch, is_private
from servers import free_port

OK = b"HTTP/1.1 200 OK\r\n"


def get(url, seconds=10, **keywords):
    return fetch(url, seconds=seconds, allow_private=True, **keywords)


@pytest.mark.parametrize("start", [OK + b"Slow: ", OK + b"\r\n"], ids=["headers", "body"])
def test_a_trickle_meets_the_deadline_and_is_hung_up_on(site, start):
    with pytest.raises(FetchError, match=r"within 0\.2 seconds"):
        get(site.drip("/slow", start, b"x"), seconds=0.2)
    assert site.hung_up.wait(10)


def test_the_size_counts_after_decompression(site, monkeypatch):
    monkeypatch.setattr(module, "MAX_BYTES", 2**20)
    fits, bomb = (gzip.compress(bytes(2**20 + extra)) for extra in (0, 1))
    assert get(site.page("/fits", fits, Content_Encoding="gzip")).body == bytes(2**20)
    with pytest.raises(FetchError, match="limit of 1 MiB"):
        get(site.page("/bomb", bomb, Content_Encoding="gzip"))


def test_a_redirect_is_followed_without_reading_its_body(site):
    target = site.page("/new", b"here")
    moved = site.drip("/old", b"HTTP/1.1 301 Moved\r\nLocation: /new\r\n\r\n", b"x")
    assert get(moved)[:2] == (b"here", target)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ({"status": 302, "Location": "/feed"}, "more than 10 times"),
        ({"status": 302, "Location": "ftp://127.0.0.1/feed"}, "not a valid http"),
        ({"status": 304}, "status 304"),
        ({"status": 500}, "status 500"),
        ({"body": b"short", "Content_Length": "99"}, "cut off"),
        ({"body": b"plain", "Content_Encoding": "gzip"}, "garbled"),
    ],
)
def test_failures_say_why(site, answer, reason):
    with pytest.raises(FetchError, match=reason):
        get(site.page("/feed", **answer))


def test_a_closed_port_says_why(site):
    with pytest.raises(FetchError, match="refused"):
        get(f"http://127.0.0.1:{free_port()}/")


def test_retry_after_takes_seconds_or_a_date_up_to_a_week(site):
    in_an_hour = formatdate(time.time() + 3600, usegmt=True)
    for header, pause in {"120": 120, in_an_hour: 3600, "9" * 99: 604_800, "soon": None}.items():
        with pytest.raises(FetchError) as caught:
            get(site.page("/busy", status=429, Retry_After=header))
        assert caught.value.retry_after == pytest.approx(pause, abs=30)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_however_it_is_spelt(site, host):
    url = site.page("/feed").replace("127.0.0.1", host)
    assert is_private(url)
    with pytest.raises(PrivateAddressError):
        fetch(url, seconds=10, allow_private=False)
    assert site.requests == []


@pytest.mark.parametrize(
    "host", ["10.0.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0"]
)
def test_other_ranges_count_as_private(host):
    assert is_private(f"http://{host}/")  # a number needs no lookup, and nothing connects


def test_each_hop_is_checked_and_nothing_of_the_operator_s_goes_along(site, monkeypatch, tmp_path):
    real = ip_filter.get_ip_address

    def resolve(host, port, allow_loopback):
        """Takes the test's site for a public one, under one name."""
        public = host == "public.example"
        return real("127.0.0.1" if public else host, port, allow_loopback=public)

    monkeypatch.setattr(ip_filter, "get_ip_address", resolve)
    (tmp_path / "netrc").write_text("default login me password hunter2")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    outside = site.page("/out", status=302, Location=site.page("/in"))
    with pytest.raises(PrivateAddressError):
        fetch(outside.replace("127.0.0.1", "public.example"), seconds=10, allow_private=False)
    assert [(path, sent["Authorization"]) for path, sent in site.requests] == [("/out", None)]
