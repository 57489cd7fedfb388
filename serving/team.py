"""Who may sign in, as set in `.streamlit/secrets.toml`."""

import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from streamlit import auth_util, config
from streamlit.errors import StreamlitAuthError

from startrack_core.errors import StarTrackError

SHORTEST_SECRET = 32
_ADDRESS_OR_DOMAIN = re.compile(r"([^@\s*,;]*@)?[\w-]+(\.[\w-]+)+")
_HOW = "Set it up in .streamlit/secrets.toml, as docs/sharing.md describes."


@dataclass(frozen=True)
class Team:
    """The people allowed in, the providers that vouch for them, and the address that they open."""

    allowed: frozenset[str]
    providers: tuple[str, ...]
    origin: str

    def admits(self, user: Mapping[str, Any]) -> bool:
        """Whether the claims of a signed-in user name an allowed address, or one in an allowed domain."""
        # Some providers, Microsoft among them, never send `email_verified`.
        if str(user.get("email_verified", True)).lower() != "true":
            return False
        email = str(user.get("email", ""))
        name, _, domain = email.lower().partition("@")
        # Lower case turns some other letters, such as the Kelvin sign, into ASCII ones.
        return email.isascii() and bool(name) and bool({f"{name}@{domain}", domain} & self.allowed)


def is_loopback(host: str | None) -> bool:
    """Whether only this computer can reach a server that listens on `host`."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def configured_team() -> Team | None:
    """The team, or None where StarTrack is private to this computer. Anything between the two is refused."""
    host = config.get_option("server.address")
    secrets = st.secrets if st.secrets.load_if_toml_exists() else {}
    if "startrack" not in secrets:
        if is_loopback(host):
            return None
        raise StarTrackError(
            f"Other computers could reach StarTrack on {host or 'every address'}, so it needs sign-in "
            f"and a list of allowed e-mail addresses or domains. {_HOW}"
        )
    return Team(_allowed(secrets["startrack"]), _providers(secrets.get("auth", {})), _origin())


def _allowed(section: Mapping[str, Any]) -> frozenset[str]:
    entries = section.get("allowed") if isinstance(section, Mapping) else None
    if not entries or not isinstance(entries, list):
        raise StarTrackError(f"Sharing needs `allowed`, a list of e-mail addresses or domains. {_HOW}")
    for entry in entries:
        if not _ADDRESS_OR_DOMAIN.fullmatch(str(entry).strip()):
            raise StarTrackError(f"“{entry}” in `allowed` is not one e-mail address or one domain. {_HOW}")
    return frozenset(str(entry).strip().lower().removeprefix("@") for entry in entries)


def _providers(auth: Mapping[str, Any]) -> tuple[str, ...]:
    named = tuple(name for name, section in auth.items() if isinstance(section, Mapping) and "client_id" in section)
    providers = ("default", *named) if "client_id" in auth or not named else named
    try:
        for provider in providers:
            auth_util.validate_auth_credentials(provider)
    except StreamlitAuthError as error:
        raise StarTrackError(f"Sharing needs sign-in. {' '.join(str(error).split())} See docs/sharing.md.") from error
    if len(str(auth["cookie_secret"])) < SHORTEST_SECRET:
        raise StarTrackError(
            f"Whoever guesses `cookie_secret` can sign in, so it needs {SHORTEST_SECRET} or more random characters."
        )
    return providers


def _origin() -> str:
    origin = auth_util.get_origin_from_redirect_uri() or ""
    if not urlsplit(origin).hostname:
        raise StarTrackError("`redirect_uri` must be a full address, such as https://stars.example.com/oauth2callback.")
    return origin
