import pytest
import streamlit as st
from streamlit.runtime.secrets import secrets_singleton
from streamlit.testing.v1.util import patch_config_options

from serving.team import Team, configured_team, is_loopback
from startrack_core.errors import StarTrackError

AUTH = {
    "redirect_uri": "https://stars.example.com/oauth2callback",
    "cookie_secret": "x" * 32,
    "client_id": "id",
    "client_secret": "secret",
    "server_metadata_url": "https://id.example.com/.well-known/openid-configuration",
}
ALLOWED = {"allowed": ["Lead@Agency.example ", "@example.com"]}


@pytest.fixture
def team_for(monkeypatch):
    """Reads the settings as a server on `host` would, without starting one."""

    def read(host, **secrets):
        monkeypatch.setattr(secrets_singleton, "_secrets", secrets)
        assert st.secrets is secrets_singleton
        with patch_config_options({"server.address": host}):
            return configured_team()

    return read


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.7", "localhost.example.com", "", None])
def test_beyond_loopback_needs_sign_in_and_a_list(team_for, host):
    assert not is_loopback(host)
    for secrets in ({}, {"auth": AUTH}, {"startrack": ALLOWED}):
        with pytest.raises(StarTrackError, match="sign-in"):
            team_for(host, **secrets)
    assert team_for(host, auth=AUTH, startrack=ALLOWED).origin == "https://stars.example.com"


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "::1", "localhost"])
def test_on_loopback_sign_in_is_on_only_with_a_list(team_for, host):
    assert team_for(host) is None
    assert team_for(host, auth=AUTH, startrack=ALLOWED).allowed == {"lead@agency.example", "example.com"}


@pytest.mark.parametrize(
    ("auth", "allowed", "cause"),
    [
        (AUTH, [], "allowed"),
        (AUTH, "example.com", "a list"),
        (AUTH, ["*"], "not one e-mail address"),
        (AUTH, ["a@example.com, b@example.com"], "not one e-mail address"),
        (AUTH | {"cookie_secret": "short"}, ["example.com"], "cookie_secret"),
        (AUTH | {"redirect_uri": "/oauth2callback"}, ["example.com"], "full address"),
        ({key: value for key, value in AUTH.items() if key != "client_secret"}, ["example.com"], "client_secret"),
    ],
)
def test_a_faulty_setting_is_named(team_for, auth, allowed, cause):
    with pytest.raises(StarTrackError, match=cause):
        team_for("127.0.0.1", auth=auth, startrack={"allowed": allowed})


@pytest.mark.parametrize(
    ("claims", "admitted"),
    [
        ({"email": "Anyone@Example.com"}, True),
        ({"email": "lead@agency.example", "email_verified": True}, True),
        ({"email": "other@agency.example"}, False),
        ({"email": "anyone@example.com", "email_verified": False}, False),
        ({"email": "anyone@example.com", "email_verified": "false"}, False),
        ({"email": "anyone@notexample.com"}, False),
        ({"email": "anyone@sub.example.com"}, False),
        ({"email": "anyone@example.com@other.example"}, False),
        ({"email": "example.com"}, False),
        ({}, False),
    ],
)
def test_who_is_admitted(claims, admitted):
    assert Team(frozenset({"lead@agency.example", "example.com"}), ("default",), "").admits(claims) is admitted
