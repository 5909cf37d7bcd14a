"""The list of every family of commands, in the order of the help."""

from rollserver.commands import (
    accounts,
    approval,
    calls,
    characters,
    conditions,
    connection,
    help,
    history,
    imports,
    initiative,
    links,
    live_view,
    logs,
    macros,
    moderation,
    notes,
    npcs,
    odds,
    receipts,
    relays,
    rolls,
    rooms,
    scenes,
    sheets,
    staff,
    systems,
    talk,
    tasks,
    tokens,
    tracks,
)
from rollserver.engine.command_table import CommandTable

_FAMILIES = (
    accounts, characters, talk, rooms, sheets, approval, notes, systems, tracks, conditions, rolls, odds, calls, tasks,
    receipts, links, history, scenes, logs, initiative, npcs, imports, macros, tokens, relays, connection, live_view,
    staff, moderation, help,
)  # fmt: skip
COMMANDS = CommandTable(_FAMILIES)
