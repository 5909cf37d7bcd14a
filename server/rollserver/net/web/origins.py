"""Which pages may open a socket, and whose address a socket counts against."""

import re
from ipaddress import IPv6Address, ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from rollconfig import SettingsError
from rollconfig.settings import ServerSettings

_DEFAULT_PORTS = {"http": 80, "https": 443}
# Public DNS delegates none of these, so no stranger can point one at this machine.
_PRIVATE_ENDINGS = (".localhost", ".local", ".internal", ".home.arpa")


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int


def read_origin(text: str) -> Origin | None:
    try:
        parts = urlsplit(text)
        if parts.scheme not in _DEFAULT_PORTS or not parts.hostname or "@" in parts.netloc:
            return None
        return Origin(parts.scheme, parts.hostname.encode("idna").decode(), parts.port or _DEFAULT_PORTS[parts.scheme])
    except ValueError:
        return None


def _origin_in(setting: str, text: str) -> Origin:
    origin = read_origin(text)
    if origin is None or (setting == "public_url" and re.search(r"[\s?#]", text)):
        raise SettingsError(f"server.{setting} takes addresses like https://dice.example.org, not '{text}'.")
    return origin


class Origins:
    def __init__(self, server: ServerSettings) -> None:
        self._scheme = "https" if server.certificate else "http"
        self._own_name = server.host.lower()
        self._listed = {_origin_in("web_origins", text) for text in server.web_origins}
        if server.public_url:
            self._listed.add(_origin_in("public_url", server.public_url))

    def allows(self, origin: str | None, host: str) -> bool:
        """The arguments are the request's headers. Every browser sends an Origin, so one without is a script."""
        if origin is None:
            return True
        page = read_origin(origin)
        if page in self._listed:
            return True
        return page is not None and page == read_origin(f"{self._scheme}://{host}") and self._is_ours(page.host)

    def _is_ours(self, name: str) -> bool:
        """A stranger's page can make its own name lead here (DNS rebinding), but cannot match our certificate."""
        is_private = "." not in name or name.endswith(_PRIVATE_ENDINGS)
        return self._scheme == "https" or is_private or name == self._own_name or _is_address(name)

    def client_address(self, peer: str, forwarded_for: str) -> str:
        """Only a proxy on this machine is believed, and only for the entry that it added itself."""
        claimed = _without_port(forwarded_for.rpartition(",")[2].strip())
        return claimed if self._listed and _is_address(claimed) and is_loopback(peer) else peer


def _without_port(entry: str) -> str:
    """Some proxies add the client's port: 192.0.2.9:50000, or [2001:db8::9]:50000."""
    return entry if _is_address(entry) else re.sub(r":[0-9]+\Z", "", entry).removeprefix("[").removesuffix("]")


def _is_address(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return True


def is_loopback(host: str) -> bool:
    if not _is_address(host):
        return host == "localhost"
    address = ip_address(host)
    return (address.ipv4_mapped or address if isinstance(address, IPv6Address) else address).is_loopback
