"""What the host does from a shell. It is the same whether the game is running or is opened for the purpose."""

from functools import partial

from msgspec import Struct

from rollserver.commands.accounts import set_password
from rollserver.commands.engine.game import Game
from rollserver.commands.engine.importing import File, apply_import, apply_undo, prepare_import, prepare_undo
from rollserver.commands.engine.passwords import check_new_password
from rollserver.commands.engine.work import Work, carry_out
from rollserver.rules.refusal import Refusal
from rollserver.views.events import clean
from rollserver.world.sheetfiles import ImportOptions

HOST = "the host"


class ImportSheets(Struct, tag=True):
    system: str
    data: bytes
    file_name: str
    options: ImportOptions
    dry_run: bool


class UndoImport(Struct, tag=True):
    pass


class ResetPassword(Struct, tag=True):
    name: str
    password: str


Order = ImportSheets | UndoImport | ResetPassword


class Answer(Struct):
    ok: bool
    text: str


async def obey(game: Game, order: Order) -> Answer:
    try:
        if isinstance(order, ImportSheets):
            return await _import_sheets(game, order)
        if isinstance(order, ResetPassword):
            return await _reset_password(game, order)
        return await _undo_import(game)
    except Refusal as refusal:
        return Answer(False, refusal.message)


async def _import_sheets(game: Game, order: ImportSheets) -> Answer:
    file = File(order.data, game.world.catalog.find(order.system), order.options, HOST)
    prepared = await prepare_import(game, partial(game.workers, "compute"), file, order.dry_run, is_in_game=False)

    def apply(work: Work) -> None:
        apply_import(work, prepared)
        action = f"imported {clean(order.file_name)} into {file.system.id}: {prepared.summary}"
        game.store.add_audit(work.now, HOST, action)

    if not (prepared.problems or order.dry_run):
        carry_out(game, apply)
    return Answer(not prepared.problems, prepared.report.text)


async def _undo_import(game: Game) -> Answer:
    prepared = await prepare_undo(game, partial(game.workers, "compute"), HOST)

    def undo(work: Work) -> None:
        apply_undo(work, prepared)
        game.store.add_audit(work.now, HOST, "undid the latest import")

    carry_out(game, undo)
    return Answer(True, prepared.report.text)


async def _reset_password(game: Game, order: ResetPassword) -> Answer:
    player, password = game.world.require_player(order.name), clean(order.password).strip()
    check_new_password(password, game.limits)
    hashed = await game.workers("hash", partial(game.passwords.hash, password))

    def reset(work: Work) -> None:
        set_password(work, player, hashed)
        game.store.add_audit(work.now, HOST, f"reset the password of {player.name}")

    carry_out(game, reset)
    return Answer(True, f"The password of {player.name} is changed.")
