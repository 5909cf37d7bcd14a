"""The JavaScript module that tells the page of this game's limits and commands."""

import re

import msgspec

from rollconfig import Settings
from rollserver.commands.engine.table import COMMANDS

_TYPED_SECRET = re.compile("<(password|old|code|secret)>")


def settings_module(settings: Settings) -> bytes:
    """What the page must know before it sends a line."""
    # Each command that holds a secret, and whether that secret is typed or is in the answer.
    secret = {
        name.lower(): bool(_TYPED_SECRET.search(each.usage))
        for each in COMMANDS.values()
        if each.holds_secrets
        for name in (each.name, *each.aliases)
    }
    limits = settings.limits
    known = {"lineBytes": limits.line_bytes, "importBytes": limits.import_bytes, "secretCommands": secret}
    return b"export default " + msgspec.json.encode(known) + b";\n"
