"""Who may do what: the one table, and the check that every command passes through."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, get_args

from rollserver.commands.engine.turn import Turn
from rollserver.rules.refusal import Refusal
from rollserver.rules.system import Rules, System
from rollserver.world.times import spell_term

#: A `keeper` is a monitor or the maker of the room; a `runner` is a monitor or whoever runs the scene in the room.
Need = Literal["anyone", "visitor", "player", "keeper", "runner", "monitor", "owner"]
#: The kinds of command that a token can be given.
Scope = Literal["read", "roll", "talk", "rooms", "sheets", "run", "moderate"]
SCOPES: tuple[str, ...] = get_args(Scope)


class Permission(NamedTuple):
    need: Need
    scope: Scope | Literal["any", "account"]  # any token may use the first kind, and none the second


_TABLE: dict[Permission, str] = {
    Permission("anyone", "any"): "help WHO QUIT IDLE OUTPUTPREFIX OUTPUTSUFFIX +output +display",
    Permission("visitor", "any"): "create connect connect/token connect/ticket +invitation",
    Permission("player", "any"): "LOGOUT +resume +rooms +do",
    Permission("player", "account"): """@password +claim +ignore +unignore +token/new +token/revoke +tokens
        +ticket +macro/set +macro/remove""",
    Permission("player", "read"): """look +system +sheet +sheet/history +skills +npcs +monitors +odds +odds/task +calls
        +task +task/history +verify +rolls +luck +ledger +recap +scene +scenes +log +init +macros""",
    Permission("player", "roll"): """+roll +prove +contest +answer +reveal +seal +init/roll +task/new +task/roll
        +task/count +task/goal +task/interval +task/helpers +task/remove""",
    Permission("player", "talk"): "say pose ; ooc page whisper @emit",
    Permission("player", "rooms"): "+join +room/new",
    Permission("player", "sheets"): "+sheet/set",
    Permission("player", "run"): "+scene/start +scene/end +log/remove +call/close +init/next",
    Permission("keeper", "rooms"): "+room/describe +room/lock +room/unlock +room/invite +room/eject +room/remove",
    Permission("runner", "talk"): "+as",
    Permission("runner", "run"): "+npc/add +npc/remove +npc/show +call +init/add +init/set +init/remove +init/clear",
    Permission("monitor", "account"): "+macro/add +macro/share +macro/unshare",
    Permission("monitor", "read"): "+odds/ladder",
    Permission("monitor", "run"): "+call/secret +call/roll +void +task/waive +mod/add +mod/lift",
    Permission("monitor", "sheets"): """+approve +unapprove +skill/add +npc/give +npc/ungive +import/data
        +import/preview +import/accept +import/undo""",
    Permission("monitor", "moderate"): """+mute +unmute +boot +ban +unban +invite +registration +audit
        +sanctions +sample/remove""",
    Permission("owner", "account"): "+monitor/add +monitor/remove",
}
PERMISSIONS = {name: permission for permission, names in _TABLE.items() for name in names.split()}

#: Commands that put a player's words before others. A muted player may still page the monitors.
SPEAKS = frozenset(
    [
        "say",
        "pose",
        ";",
        "ooc",
        "whisper",
        "@emit",
        "+as",
        "+room/new",
        "+room/describe",
        "+room/invite",
        "+scene/start",
        "+npc/add",
        "+call",
        "+task/new",
        "+task/helpers",
        "+token/new",
    ]
)
_AUDITED_SCOPES = frozenset({"rooms", "sheets", "run", "moderate"})
_AUDITED_COMMANDS = frozenset({"+system", "+reveal", "+task/goal", "+task/interval", "+task/count", "+task/remove"})
WHO_MAY = {
    "keeper": "a monitor or the room's maker",
    "runner": "a monitor or the runner of the room's scene",
    "monitor": "a monitor",
    "owner": "the game's owner",
}


def has_role(turn: Turn, need: Need) -> bool:
    if need in ("anyone", "visitor") or not turn.session.player:
        return need == "anyone" or (need == "visitor" and not turn.session.player)
    if need == "player":
        return True
    me = turn.me
    if me.role == "owner" or (me.is_monitor and need != "owner"):
        return True
    if need == "keeper":
        return turn.room.maker == me.id
    scene = turn.world.scene_in(me.room)
    return need == "runner" and scene is not None and scene.runner == me.id


def require(turn: Turn, need: Need, what: str) -> None:
    if has_role(turn, need):
        return
    if need == "visitor":
        raise Refusal(f"You are logged in as {turn.me.name}. Type LOGOUT first.", "forbidden")
    if not turn.session.player:
        raise Refusal(f"Log in before you use {what}: connect <name> <password>, or create.", "login_required")
    advice = " Start one with +scene/start <title>." if need == "runner" else ""
    raise Refusal(f"Only {WHO_MAY[need]} may use {what}.{advice}", "forbidden")


def require_scope(turn: Turn, scope: str, what: str) -> None:
    token = turn.session.token
    if token is None or scope == "any":
        return
    if scope not in token.scopes:
        lack = "No token may" if scope == "account" else f"The token {token.name} lacks the scope '{scope}' needed to"
        raise Refusal(f"{lack} use {what}.", "forbidden")
    if token.rooms is not None and turn.me.room not in token.rooms and what != "+join":
        raise Refusal(f"The token {token.name} does not work in the room where {turn.me.name} is.", "forbidden")


def check(turn: Turn, name: str) -> None:
    need, scope = PERMISSIONS[name]
    require(turn, need, name)
    require_scope(turn, scope, name)
    if name in SPEAKS:
        check_not_muted(turn)


def check_not_muted(turn: Turn) -> None:
    muted = turn.me.muted
    if muted and muted.holds(turn.now):
        raise Refusal(f"You are muted {spell_term(muted.until)} ({muted.reason}). You may page monitors.", "forbidden")


def check_may_name(turn: Turn, rules: Rules[Any], traits: Iterable[str]) -> None:
    """A specialty that the game does not list is a player's own words, which a roll or a proof shows to others."""
    if turn.me.muted and isinstance(rules, System) and any(map(rules.is_own_words, traits)):
        check_not_muted(turn)


def audit(turn: Turn) -> None:
    """Keeps what a monitor's turn changed. Their rolls are in the ledger already."""
    need, scope = PERMISSIONS[turn.name]
    is_power = need in ("monitor", "owner") or scope in _AUDITED_SCOPES or turn.name in _AUDITED_COMMANDS
    if is_power and turn.name != "+join":
        note_in_audit(turn, turn.line)


def note_in_audit(turn: Turn, action: str) -> None:
    via = f" (via {turn.session.token.name})" if turn.session.token else ""
    turn.game.store.add_audit(turn.now, turn.me.name + via, action)
