"""What HTTP requests get: the page's files from memory, and the socket."""

from hashlib import sha256
from importlib.resources import files
from io import BytesIO
from typing import Any, NamedTuple

import h11
from twisted.web import http
from twisted.web.websocket import WebSocketResource

from rollconfig import Settings
from rollserver.net.web.page_settings import settings_module
from rollserver.net.web.port import Visit
from rollserver.net.web.sockets import SocketLink

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
    "Connection": "close",
}
_WRONG_ORIGIN = "This game does not know the address of this page. Its host must add it to server.web_origins."


class _File(NamedTuple):
    kind: str
    body: bytes
    tag: str

    @classmethod
    def named(cls, name: str, body: bytes) -> "_File":
        return cls(_TYPES[name.rpartition(".")[2]], body, f'"{sha256(body).hexdigest()[:20]}"')


class Site:
    """Making one reads the disk. No request does, so no path can lead outside the page."""

    def __init__(self, settings: Settings) -> None:
        static = (files(__package__) / "static").iterdir()
        bodies = {each.name: each.read_bytes() for each in static if each.name.rpartition(".")[2] in _TYPES}
        bodies["settings.js"] = settings_module(settings)
        self.files = {f"/{name}".encode(): _File.named(name, body) for name, body in bodies.items()}
        self.files[b"/"] = self.files.pop(b"/index.html")

    def answer(self, visit: Visit, head: bytes) -> None:
        channel: Any = http.HTTPChannel()
        channel.requestFactory, channel.site = _Request, self
        channel.makeConnection(visit)
        channel.dataReceived(head)


class _Request(http.Request):
    channel: Any
    write: Any  # Twisted gives these three no types
    finish: Any
    setHeader: Any

    def gotLength(self, length: int | None) -> None:
        self.content = BytesIO()  # or a temporary file is opened for a body that is never read

    def process(self) -> None:
        file = self.channel.site.files.get(self.path)
        if self.path == b"/socket":
            self._open_socket()
        elif file is None:
            self._reply(http.NOT_FOUND, b"There is no such page.")
        elif self.method not in (b"GET", b"HEAD"):
            self.setHeader("Allow", "GET, HEAD")
            self._reply(http.NOT_ALLOWED, b"This page can only be read.")
        else:
            self.setHeader("ETag", file.tag)
            is_cached = file.tag in (self._header("If-None-Match") or "")
            self._reply(http.NOT_MODIFIED if is_cached else http.OK, file.body, file.kind)

    def _header(self, name: str) -> str | None:
        values = self.requestHeaders.getRawHeaders(name.encode())
        return None if values is None else b", ".join(values).decode("latin-1")

    def _open_socket(self) -> None:
        # The origin is checked whatever the method: a page cannot read why a socket failed, so it asks with a POST.
        if not self.channel.transport.port.origins.allows(self._header("Origin"), self._header("Host") or ""):
            self._reply(http.FORBIDDEN, _WRONG_ORIGIN.encode())
        elif not (self._asks_for_socket() and self._upgrade()):
            self._reply(http.BAD_REQUEST, b"This address takes a WebSocket.")

    def _asks_for_socket(self) -> bool:
        """Twisted checks these too, but logs each failure, and a stranger must not be able to fill the log."""
        upgrade, connection = ((self._header(name) or "").lower() for name in ("Upgrade", "Connection"))
        is_upgrade = upgrade == "websocket" and "upgrade" in map(str.strip, connection.split(","))
        is_websocket = self._header("Sec-WebSocket-Version") == "13" and self._header("Sec-WebSocket-Key")
        return bool(self.method == b"GET" and self._header("Host") and is_upgrade and is_websocket)

    def _upgrade(self) -> bool:
        try:
            return not isinstance(WebSocketResource(self).render_GET(self), bytes)  # type: ignore[arg-type]
        except (h11.ProtocolError, UnicodeError):  # wsproto lets these through from malformed headers
            return False

    def buildProtocol(self, request: http.Request) -> SocketLink:
        visit: Visit = self.channel.transport
        address = visit.port.origins.client_address(visit.getPeer().host, self._header("X-Forwarded-For") or "")
        return SocketLink(visit, self.channel, address)

    def _reply(self, status: int, body: bytes, kind: str = "text/plain") -> None:
        self.setResponseCode(status)
        for name, value in _HEADERS.items():
            self.setHeader(name, value)
        self.setHeader("Content-Type", f"{kind}; charset=utf-8")
        self.setHeader("Content-Length", str(len(body)))
        self.channel.persistent = False
        self.write(body)
        self.finish()
