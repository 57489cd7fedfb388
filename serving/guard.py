"""The check in front of every request: pages, downloads, uploads and the socket that carries the data."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from serving.sign_in import turn_away
from serving.team import configured_team

# The browser itself refuses to load anything from elsewhere, whatever a review may hold.
CONTENT_POLICY = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'"


class Guard:
    """ASGI middleware. Streamlit's own sign-in covers only the page script, and its host check only the socket."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.team = configured_team()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = CONTENT_POLICY
                if "/static/" not in scope["path"]:
                    headers["Cache-Control"] = "no-store"  # or a download would outlive signing out
            await send(message)

        refusal = self._refusal(HTTPConnection(scope))
        answer = self.app if refusal is None else WebSocketClose(1008) if scope["type"] == "websocket" else refusal
        await answer(scope, receive, send_with_policy)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        host, origin = request.headers.get("host"), request.headers.get("origin")
        if not is_host_allowed(host):
            return PlainTextResponse("StarTrack doesn't answer to this host name.", 400)
        if origin and urlsplit(origin).netloc != host and not (self.team and origin == self.team.origin):
            return PlainTextResponse("StarTrack doesn't answer other sites' pages.", 403)
        return turn_away(request, self.team) if self.team else None
