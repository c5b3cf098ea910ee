"""Who sees a gallery, and what a visit gives away. Every server here listens on 127.0.0.1 alone."""

import http.client
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.browser import Visit
from benchmarks.server import serving
from retrieval.ui.access import is_local
from tests.support import PLATES, crop, encode
from tests.ui.conftest import OTHER_NAME


def handshake(server, host):
    """The status with which the server answers a page that was opened under this host name."""
    port = urlsplit(server.url).port
    headers = {
        "Host": f"{host}:{port}",
        "Origin": f"http://{host}:{port}",
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/_stcore/stream", headers=headers)
    status = connection.getresponse().status
    connection.close()
    return status


def test_the_localhost_page_answers_to_no_other_name(server):
    hosts = ("localhost", "127.0.0.1", "[::1]", OTHER_NAME, f"localhost.{OTHER_NAME}")
    assert [handshake(server, host) for host in hosts] == [101, 101, 101, 403, 403]


@pytest.mark.parametrize(
    ("peer", "headers", "expected"),
    [
        (None, {"Host": "localhost:8501"}, True),
        (None, {"host": "[::1]:8501"}, True),
        ("::ffff:127.0.0.1", {"Host": "127.0.0.1"}, True),
        ("192.0.2.7", {"Host": "localhost:8501"}, False),
        ("::ffff:192.0.2.7", {"Host": "localhost:8501"}, False),
        (None, {"Host": "plates.test:8501"}, False),
        (None, {"Host": "[::1"}, False),
        (None, {"Host": "localhost", "X-Forwarded-For": "127.0.0.1"}, False),
        (None, {}, False),
    ],
)
def test_only_a_direct_connection_to_localhost_is_local(peer, headers, expected):
    assert is_local(peer, headers) is expected


def test_streamlit_run_shows_the_environments_gallery_at_localhost_alone(arrive, index_folder):
    with serving(plain=True, environment={"PLATE_SEARCH_INDEX": str(index_folder)}) as server:
        owner = arrive(server.url)
        expect(owner.page.locator("footer")).to_contain_text("The gallery holds 21 photos")
        for title in ("", "gallery"):
            address = f"{server.url.replace('localhost', OTHER_NAME)}/{title}"
            page = Visit(owner.page.context.browser, address).page
            expect(page.get_by_role("alert")).to_contain_text("shown only on its own machine")
            assert not page.locator(".card, .query").count()


def test_streamlit_run_shows_the_demo_under_any_name(arrive):
    with serving(plain=True) as server:
        visit = arrive(server.url.replace("localhost", OTHER_NAME))
        expect(visit.page.locator("footer")).to_contain_text("The demo gallery")


def test_a_visit_writes_nothing_at_home_and_asks_no_other_host(arrive, photo_folder, tmp_path):
    (home := tmp_path / "home").mkdir()
    environment = {"HOME": str(home), "USERPROFILE": str(home)}
    environment |= dict.fromkeys(["XDG_CACHE_HOME", "LOCALAPPDATA", "ORT_DISABLE_TELEMETRY", "CI"], "")
    with serving(photo_folder / PLATES[0], "--allow-host", OTHER_NAME, environment=environment) as server:
        visit, addresses = arrive(server.url.replace("localhost", OTHER_NAME)), []
        visit.page.on("request", lambda request: addresses.append(request.url))
        visit.page.reload()
        visit.open_uploader()
        visit.choose_file("mine.jpg", encode(crop(PLATES[0])))
        expect(visit.page.get_by_role("img", name="The query: mine.jpg")).to_be_visible()
        for title in ("Tune", "Gallery", "Characters"):
            visit.go_to(title)
            # A browser without a window fetches no favicon, so its address is checked too.
            addresses += visit.page.locator("link[href]").evaluate_all(
                "links => links.map(link => link.href)"
            )
    assert {urlsplit(each).hostname for each in addresses if each.startswith("http")} == {OTHER_NAME}
    assert [path.relative_to(home).as_posix() for path in home.glob("*/*")] == [".cache/plate-search"]
    assert [path.name for path in home.iterdir()] == [".cache"]
