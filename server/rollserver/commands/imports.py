"""Importing sheets from a spreadsheet."""

import binascii
import re
from base64 import b64decode
from functools import partial

from rollserver.commands.engine.importing import File, Prepared, apply_import, apply_undo, prepare_import, prepare_undo
from rollserver.commands.engine.table import SYSTEM, command
from rollserver.commands.engine.turn import Turn
from rollserver.rules.refusal import Refusal, past_limit
from rollserver.rules.wording import counted
from rollserver.world.sheetfiles.model import ImportOptions, SkillValues

_SWITCHES = (SYSTEM, "add-traits", "to-players", "learned", "levels")


@command(
    "+import/data[/new] <base64>",
    "+import/data/new TmFtZSxTdHJlbmd0aApPZ2dsZSw5Cg==",
    switches=("new",),
    holds_secrets=True,
)
def take_data(turn: Turn) -> None:
    """Uploads a piece of a spreadsheet, for the page and for scripts; /new starts a file. From a shell, use: rollserver
    import"""
    uploads, most = turn.game.uploads, turn.game.limits.import_bytes
    try:
        piece = b64decode(re.sub(r"\s", "", turn.text), validate=True)
    except (binascii.Error, ValueError):
        raise Refusal("That is not base64.", "syntax") from None
    held = bytearray() if "new" in turn.switches else uploads.get(turn.me.id, bytearray())
    uploads.pop(turn.me.id, None)
    if len(held) + len(piece) > most:
        raise past_limit("That file has too many bytes", "import_bytes", most)
    held += piece
    uploads[turn.me.id] = held
    turn.reply(
        "upload",
        f"Holding {counted(len(held), 'byte')}. See what it would change with +import/preview.",
        size=len(held),
    )


async def _prepare(turn: Turn, is_preview: bool) -> Prepared:
    switches = turn.switches
    if turn.me.id not in turn.game.uploads:
        raise Refusal("You have uploaded no file. Use the page, or from a shell: rollserver import", "not_found")
    if {"learned", "levels"} <= switches:
        raise Refusal("Choose /learned or /levels, not both.", "syntax")
    skill_values: SkillValues = "learned" if "learned" in switches else "levels" if "levels" in switches else ""
    options = ImportOptions("add-traits" in switches, skill_values, turn.text, "to-players" in switches)
    file = File(bytes(turn.game.uploads[turn.me.id]), turn.system, options, turn.me.name)
    return await prepare_import(turn.game, partial(turn.in_worker, "compute"), file, is_preview, is_in_game=True)


@command("+import/preview[/<switches>] [<worksheet>]", "+import/preview", switches=_SWITCHES)
async def preview(turn: Turn) -> None:
    """Shows what the uploaded file would change, or every problem in it. /add-traits makes new traits of unknown
    columns; /learned or /levels says what argo skill values are; /to-players lets it change the sheet of any player
    whose name is in the file."""
    turn.show((await _prepare(turn, is_preview=True)).report)


@command("+import/accept[/<switches>] [<worksheet>]", "+import/accept", switches=_SWITCHES)
async def accept(turn: Turn) -> None:
    """Imports the uploaded file, all or nothing. A new name becomes an NPC until you +npc/give it to a player."""
    prepared = await _prepare(turn, is_preview=False)
    if prepared.problems:
        count = counted(prepared.problems, "problem")
        raise Refusal(f"Nothing was imported: the file has {count}, which +import/preview lists.")
    apply_import(turn, prepared)
    turn.afterwards.append(partial(turn.game.uploads.pop, turn.me.id, None))
    turn.show(prepared.report)


@command("+import/undo", "+import/undo")
async def undo(turn: Turn) -> None:
    """Takes back the latest import, but not what has been changed or given to a player since."""
    if turn.text:
        raise turn.misused("Only the latest import can be undone, and only as a whole.")
    prepared = await prepare_undo(turn.game, partial(turn.in_worker, "compute"), turn.me.name)
    apply_undo(turn, prepared)
    turn.show(prepared.report)
