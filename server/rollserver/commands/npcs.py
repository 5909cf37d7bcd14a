"""Non-player characters."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import attrgetter, itemgetter

from msgspec.structs import replace

from rollserver.commands.accounts import make_way_for
from rollserver.commands.arguments import cut_page, json_weight, lines_or, next_page, page_bytes, take_page
from rollserver.commands.initiative import tell_of_removals
from rollserver.engine.announcing import tell_players, unveil
from rollserver.engine.command import SYSTEM, command
from rollserver.engine.context import CommandContext
from rollserver.engine.editing import edit_sheet
from rollserver.errors import Refusal, past_limit
from rollserver.rules.model import Facts
from rollserver.sheetfiles.planning import is_stand_in
from rollserver.text.vocabulary import fold
from rollserver.text.wording import counted, listed
from rollserver.views.events.base import untyped
from rollserver.views.rooms import some_names
from rollserver.world.entities import Character, Sheet
from rollserver.world.gifts import keep_gift, restore_npc, take_latest_gift
from rollserver.world.names import tidy_name
from rollserver.world.sheets import changes_between, read_edits

_COPIES = re.compile(r"(.*\S)\s+[x×]\s*([0-9]{1,9})", re.IGNORECASE)
_RANGE = re.compile(r"(.*[^0-9\s])([0-9]{1,3})-([0-9]{1,3})")
_LONGEST_TYPED = 200
_WEIGHT_OF_KEYS = 50  # of one entry of +npcs


def _holds_traits(context: CommandContext, typed: str) -> bool:
    """`Wolf str 10` is a forgotten =, where `Guard 2` is a name."""
    words = typed[:_LONGEST_TYPED].replace(",", " ").split()
    return any(context.system.traits.exact(word) and value[0].isdigit() for word, value in pairwise(words[1:]))


def _new_names(context: CommandContext, typed: str) -> list[str]:
    limits, names, advice = context.game.limits, [typed], "Choose another."
    copies, span = _COPIES.fullmatch(typed[:_LONGEST_TYPED]), _RANGE.fullmatch(typed[:_LONGEST_TYPED])
    if found := copies or span:
        numbers = range(1, int(found[2]) + 1) if copies else range(int(found[2]), int(found[3]) + 1)
        if not 1 <= len(numbers) <= limits.recipients:
            raise past_limit("Make at least one, and not too many at once", "recipients", limits.recipients)
        stem = tidy_name(found[1], limits, context.me.is_monitor)
        names, advice = [f"{stem}{number}" for number in numbers], f"For more, give their numbers, as in {stem}7-9."
    names = [tidy_name(name, limits, keywords_allowed=context.me.is_monitor) for name in names]
    for name in names:
        if other := context.world.namesake(name, context.me):
            clash = "is taken" if fold(other.name) == fold(name) else f"looks too like {other.name}"
            raise Refusal(f"The name {name} {clash}. {advice}")
    return names


def _own_npcs(context: CommandContext) -> list[Character]:
    npcs = context.characters.typed_list(context.text, context.game.limits.recipients).characters
    for npc in npcs:
        if not npc.is_npc or not context.world.controls(context.me, npc):
            raise Refusal(f"{npc.name} is not an NPC of yours.", "forbidden")
    return npcs


@command(
    "+npc/add[/hidden][/keep] <name>[ x<n>][=<trait> <value>, ...]",
    "+npc/add Guard x3=Strength 11, Swords 1",
    "+npc/add/hidden Assassin=Dexterity 14, Stealth 3",
    need="runner",
    scope="run",
    speaks=True,
    aliases=("+npc/new", "+npc/create"),
    switches=(SYSTEM, "hidden", "keep"),
)
def add(context: CommandContext) -> None:
    """Makes NPCs; x3 makes Guard1 to Guard3, and Guard4-6 three more. With /hidden one does not exist to a player until
    it is named in a line that they see. If you run this room's scene, they belong to it and expire with it, unless a
    monitor adds /keep. Roll for them with +roll Guard1's Swords, or several at once with Guard1-3's."""
    world, me, system = context.world, context.me, context.system
    typed, traits = context.split(both=False)
    if not traits and _holds_traits(context, typed):
        raise Refusal("Put = between the name and the traits, as in: +npc/add Guard x3=Strength 11", "syntax")
    names, edits = _new_names(context, typed), read_edits(traits, system, {}, context.game.limits.traits_per_sheet)
    if "keep" in context.switches and not me.is_monitor:
        raise Refusal("Only a monitor may use /keep.", "forbidden")
    scene = world.scene_in(me.room)
    scene_id = scene.id if scene and scene.runner == me.id and "keep" not in context.switches else 0
    most = context.game.limits.npcs_per_scene
    held = sum(world.characters[npc].scene == scene_id for npc in world.npcs_in[me.room])
    if not me.is_monitor and held + len(names) > most:
        raise past_limit("That is too many NPCs for one scene", "npcs_per_scene", most)
    is_hidden = "hidden" in context.switches
    for name in names:
        npc = world.characters.put(Character(world.new_id(), name, "npc", me.room, hidden=is_hidden, scene=scene_id))
        edit_sheet(context.transaction, npc.id, system.id, edits, me.name)
    notes = ", hidden" * is_hidden + ", until the scene ends" * bool(scene_id)
    context.reply(untyped("npcs_changed", f"Added {listed(names)} ({system.id}{notes}).", how="added", names=names))


@command("+npc/remove <names>", "+npc/remove Bandit1-3", need="runner", scope="run", aliases=("+npc/delete",))
def remove(context: CommandContext) -> None:
    """Removes NPCs and their sheets. Their rolls are kept."""
    npcs = _own_npcs(context)
    for npc in npcs:
        context.world.remove_npc(npc)
    names = [npc.name for npc in npcs]
    context.reply(untyped("npcs_changed", f"Removed {listed(names)}.", how="removed", names=names))
    tell_of_removals(context)


@command("+npc/show <names>", "+npc/show Lurker", need="runner", scope="run")
def show(context: CommandContext) -> None:
    """Makes hidden NPCs exist for the players in this room. Nobody is told."""
    npcs = _own_npcs(context)
    unveil(context.transaction, [npc.id for npc in npcs], context.world.players_in[context.me.room])
    names = [npc.name for npc in npcs]
    context.reply(untyped("npcs_changed", f"The players here can now see {listed(names)}.", how="shown", names=names))


def _rename(context: CommandContext, player: Character, name: str, former_name: str, advice: str = "") -> None:
    context.world.characters.update(player, name="")  # so that their own name is not in the way
    if other := context.world.namesake(name, None):
        raise Refusal(f"The name {name} is too like {other.name}'s. {advice}".rstrip())
    make_way_for(context.transaction, name)
    context.world.characters.update(player, name=name, former_name=former_name)


def _put_sheet(context: CommandContext, sheet: Sheet, note: str) -> None:
    """Replaces a sheet whole, and notes the difference in its history."""
    edits = dict.fromkeys(context.world.sheet(sheet.character, sheet.system).values) | sheet.values
    if changes := changes_between(context.world.sheet(sheet.character, sheet.system).values, edits):
        context.game.store.add_sheet_change(sheet.character, sheet.system, context.now, context.me.name, changes, note)
    context.world.sheets.put(sheet)


def _announce(context: CommandContext, player: Character, name: str, text: str) -> None:
    me, online = context.me, context.game.registry.online
    told = {me.id, player.id}
    if name != player.name:
        text += f", who now plays and logs in as {name}"
        if player.id in online:
            told |= context.world.players_in[player.room].intersection(online)
    event = untyped("renamed", f"{text}.", "notice", by=me.name, was=player.name, name=name)
    tell_players(context.transaction, me.id, me.room, told, event)


def _is_blank(sheet: Sheet) -> bool:
    return not (sheet.values or sheet.standing or sheet.approved)


def _describe(sheet: Sheet) -> str:
    held = [counted(len(sheet.values), "trait")]
    if sheet.standing:
        held.append(counted(len(sheet.standing), "standing modifier"))
    return f"{'approved ' if sheet.approved else ''}{sheet.system} sheet ({listed(held)})"


@command("+npc/give <npc>=<player>", "+npc/give Bandit1=Nim", need="monitor", scope="sheets")
def give(context: CommandContext) -> None:
    """Gives an NPC, such as an imported character, to a player. The player takes its name and its sheets, and keeps
    their password. Their old name still logs in until someone else takes it. Sheets that this replaces are set aside
    for +npc/ungive."""
    world = context.world
    npc_name, player_name = context.split()
    npc, player = context.characters.one(npc_name), context.players.one(player_name)
    if not npc.is_npc:
        raise Refusal(f"{npc.name} is a player already.")
    sheets, name = world.sheets_of(npc.id), player.name if is_stand_in(npc, player) else npc.name
    gift = keep_gift(world, npc, player)
    world.remove_npc(npc)
    _rename(context, player, name, player.former_name or player.name)
    context.game.store.move_sheet_changes(npc.id, player.id)
    for sheet, old in zip(sheets, gift.set_aside, strict=True):
        given = replace(sheet, character=player.id, approved=old.approved or sheet.approved, changed={})
        _put_sheet(context, given, f"given to {player.name}")
    _announce(context, player, name, f"{context.me.name} gives {npc.name} to {player.name}")
    if set_aside := [_describe(sheet) for sheet in gift.set_aside if not _is_blank(sheet)]:
        context.reply(
            untyped(
                "text", f"Set aside: {player.name}'s {listed(set_aside)}. To take the gift back: +npc/ungive {name}"
            )
        )
    tell_of_removals(context)


@command("+npc/ungive <player>[=<new name>]", "+npc/ungive Bandit1", need="monitor", scope="sheets")
def ungive(context: CommandContext) -> None:
    """Takes back a player's latest gift. The NPC returns with its sheets as they are now, and the player gets back the
    name and sheets that were set aside. Give a new name if someone has taken the old one."""
    world = context.world
    typed, new_name = context.split(both=False)
    player = context.players.one(typed)
    gift = take_latest_gift(world, player)
    name = tidy_name(new_name, context.game.limits) if new_name else gift.name
    _rename(context, player, name, gift.former_name, f"Choose another: +npc/ungive {player.name}=<new name>")
    npc = restore_npc(world, gift)
    for old in gift.set_aside:
        held = world.sheet(player.id, old.system)
        returned = replace(held, character=npc.id, approved=old.system in gift.approved, changed={})
        _put_sheet(context, returned, f"taken back from {name}")
        _put_sheet(context, old, f"{npc.name} taken back")
        if _is_blank(old):
            world.sheets.remove(old)
    _announce(context, player, name, f"{context.me.name} takes a gift back from {player.name}")
    context.reply(untyped("npcs_changed", f"{npc.name} is an NPC again.", how="added", names=[npc.name]))


def _known_npcs(context: CommandContext) -> Iterator[Facts]:
    world, me, viewer = context.world, context.me, context.viewer
    for room in world.rooms:
        if world.npcs_in.get(room.id) and viewer.may_hear(room.id):
            for npc in sorted(map(world.characters.__getitem__, world.npcs_in[room.id]), key=attrgetter("name")):
                if world.exists_for(me, npc):
                    yield {"name": npc.name, "room": room.name, "hidden": npc.hidden and world.controls(me, npc)}


def _weight(npc: Facts) -> int:
    return json_weight(npc["name"] + npc["room"]) + _WEIGHT_OF_KEYS


@command("+npcs [page <n>]", "+npcs", scope="read", aliases=("+npc/list",))
def npcs(context: CommandContext) -> None:
    """Lists the NPCs that you know of. You can roll against one from any room, unless it belongs to a scene."""
    typed, page = take_page(context.text)
    if typed:
        raise context.misused("It takes no name; +sheet <name> shows one of your own.")
    entries, has_more = cut_page(_known_npcs(context), page, page_bytes(context), _weight)
    lines = []
    for room, here in groupby(entries, itemgetter("room")):
        names = [f"{npc['name']} (hidden)" if npc["hidden"] else npc["name"] for npc in here]
        lines.append(f"In {room}: {some_names(names)}")
    if has_more:
        lines.append(next_page(context, page))
    text = lines_or("NPCs:", lines, "There are no NPCs." if page == 1 else f"There is no page {page}.")
    context.reply(untyped("npcs", text, "heading", npcs=entries, page=page, more=has_more))
