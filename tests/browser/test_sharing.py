"""Sign-in, against an OIDC provider on loopback."""

import json
from urllib.parse import urlsplit

import pytest
from oidc_provider_mock import User, run_server_in_thread
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from startrack_core.projects import library
from tests.browser.driving import Server, free_port

USERS = [
    User(sub="member", claims={"email": "member@team.example", "email_verified": True}),
    User(sub="outsider", claims={"email": "outsider@other.example", "email_verified": True}),
]
PROJECT = "Launch plans"


@pytest.fixture
def shared(chromium, projects_folder, tmp_path):
    library.create_project(PROJECT)
    library.create_project("Newer")
    with run_server_in_thread(user_claims=USERS) as provider:
        port = free_port()
        auth = {
            "redirect_uri": f"http://127.0.0.1:{port}/oauth2callback",
            "cookie_secret": "a secret for this test only, of some length",
            "client_id": "startrack",
            "client_secret": "mock",
            "server_metadata_url": f"http://localhost:{provider.server_port}/.well-known/openid-configuration",
        }
        lines = ["[startrack]", 'allowed = ["team.example"]', "[auth]"]
        lines += [f"{key} = {json.dumps(value)}" for key, value in auth.items()]
        (tmp_path / ".streamlit").mkdir()
        (tmp_path / ".streamlit" / "secrets.toml").write_text("\n".join(lines))
        with Server(projects_folder, tmp_path, port=port) as server:
            yield server


def sign_in(tab, user, address=""):
    tab.page.goto(tab.url + address)
    tab.page.get_by_role("link", name="Sign in").click()
    tab.page.get_by_role("button", name=user).click()


def cookies(tab):
    return "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in tab.page.context.cookies(tab.url))


def assert_locked_out(server, download, status, cookie=""):
    for path in ("/", "/projects?project=Launch+plans", download, "/_stcore/metrics", "/_stcore/host-config"):
        response = server.request(path, Cookie=cookie)
        assert (response.status, b"Sign in" in response.body) == (status, True), path
    assert server.request("/_stcore/upload_file/a/b", "PUT", Cookie=cookie).status == status
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://{server.host}:{server.port}/_stcore/stream", additional_headers={"Cookie": cookie}, proxy=None)


def test_only_the_team_reaches_pages_bookmarks_and_downloads(shared, new_tab):
    member = new_tab(shared)
    sign_in(member, "member", "/projects?project=Launch+plans")
    member.see("Open in this tab")
    expect(member.sidebar.get_by_role("combobox", name="Project")).to_have_value(PROJECT)
    download = urlsplit(member.download("Export").url).path
    assert download.startswith("/media/")
    allowed = shared.request(download, Cookie=cookies(member))
    assert (allowed.body[:2], allowed.getheader("Cache-Control")) == (b"PK", "no-store")

    assert_locked_out(shared, download, 401)
    assert_locked_out(shared, download, 401, cookies(member).replace("_streamlit_user=", "_streamlit_user=x"))

    outsider = new_tab(shared)
    sign_in(outsider, "outsider")
    expect(outsider.page.locator("body")).to_contain_text("outsider@other.example is not allowed in")
    assert_locked_out(shared, download, 403, cookies(outsider))

    member.click("Sign out")
    expect(member.sidebar).to_have_count(0)
    assert member.page.request.get(shared.url + download).status == 401
    assert "Traceback" not in shared.log
