"""What a visitor gets instead of the dashboard until they have signed in with an allowed address."""

import html
import json
from typing import Any
from urllib.parse import quote, unquote, urlencode

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from streamlit.auth_util import get_cookie_with_chunks
from streamlit.url_util import make_url_path
from streamlit.user_info import generate_login_redirect_url
from streamlit.web.server.server_util import get_cookie_secret
from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from serving.team import Team

_OPEN_ROUTES = ("auth/login", "auth/logout", "oauth2callback", "_stcore/health")
_BOOKMARK_COOKIE = "startrack_bookmark"
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Sign in · StarTrack</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<body style="font:16px/1.5 system-ui,sans-serif;max-width:26rem;margin:22vh auto;padding:0 1rem">
<h1>StarTrack</h1><p>{message}</p>{links}</body></html>"""
_LINK = """<p><a href="{address}" style="display:inline-block;padding:.5rem 1.2rem;border-radius:.5rem;
background:#1D63B8;color:#fff;text-decoration:none">{label}</a></p>"""


def turn_away(request: HTTPConnection, team: Team) -> Response | None:
    """The answer to give in place of what was asked for, or None to let the request through."""
    path = request.scope["path"]
    if path in map(_route, _OPEN_ROUTES):
        return None
    if path == _route("sign-in") and request.query_params.get("provider") in team.providers:
        return _start_sign_in(request)
    user = _signed_in_user(request, team)
    if user is None:
        return _sign_in_page(request, team, "Sign in to see your team's reviews.", 401)
    if not team.admits(user):
        who = user.get("email") or "This account"
        return _sign_in_page(request, team, f"{who} is not allowed in. Ask whoever runs StarTrack to add you.", 403)
    if path == _route("") and (bookmark := request.cookies.get(_BOOKMARK_COOKIE)):
        response = RedirectResponse(f"{team.origin}/{unquote(bookmark).lstrip('/')}", 302)
        response.delete_cookie(_BOOKMARK_COOKIE)
        return response
    return None


def _route(name: str) -> str:
    return make_url_path(st.get_option("server.baseUrlPath"), name)


def _signed_in_user(request: HTTPConnection, team: Team) -> dict[str, Any] | None:
    """The claims in the cookie that Streamlit signed at sign-in."""

    def verified(name: str) -> bytes | None:
        value = request.cookies.get(name)
        return decode_signed_value(get_cookie_secret(), name, value.encode("latin-1")) if value else None

    claims = json.loads(get_cookie_with_chunks(verified, USER_COOKIE_NAME) or "{}")
    return claims if claims.get("is_logged_in") and claims.get("origin") == team.origin else None


def _sign_in_page(request: HTTPConnection, team: Team, message: str, status: int) -> Response:
    bookmark = f"{request.url.path}?{request.url.query}".removesuffix("?")
    links = (
        _LINK.format(
            address=html.escape(f"{team.origin}{_route('sign-in')}?{urlencode({'provider': name, 'next': bookmark})}"),
            label="Sign in" if name == "default" else html.escape(f"Sign in with {name.title()}"),
        )
        for name in team.providers
    )
    return HTMLResponse(_PAGE.format(message=html.escape(message), links="".join(links)), status)


def _start_sign_in(request: HTTPConnection) -> Response:
    # Streamlit's sign-in address expires in minutes, so it is made on the click and not with the page.
    response = RedirectResponse(generate_login_redirect_url(request.query_params["provider"]), 302)
    response.set_cookie(_BOOKMARK_COOKIE, quote(request.query_params.get("next", "/"), safe=""), 600, httponly=True)
    return response
