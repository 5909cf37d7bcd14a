"""A connected relay. It puts guests in their places, and hands each one's line to a session of that guest's own.

So a guest's line takes the path of any player's, waits for the guest's own share, and delays no other guest.
"""

from functools import partial
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from rollserver.engine.command_table import CommandTable
from rollserver.engine.context import CommandContext
from rollserver.engine.guests import ELSEWHERE, Named, character_for, known_guest, known_room, relay_key, room_for
from rollserver.engine.login import check_not_banned, show_waiting
from rollserver.engine.presence import end_sessions, move
from rollserver.engine.relay_output import GuestLink, PlaceLink, RelayOutput
from rollserver.engine.response import Response
from rollserver.engine.rolling import seeds_of
from rollserver.engine.transaction import Transaction, run_transaction
from rollserver.errors import Refusal, past_limit
from rollserver.sessions.registry import THROUGH_A_RELAY
from rollserver.sessions.session import Session
from rollserver.views.messages import notice
from rollserver.world.entities import Character, Room

MOST_PRESENT = 50


class GuestLine(Struct, frozen=True, forbid_unknown_fields=True):
    """What a guest typed, and where. `present` is everyone who is there, if the relay knows."""

    id: Annotated[str, Meta(min_length=1, max_length=100)]
    guest: Named
    place: Named
    line: str
    present: Annotated[list[Named], Meta(max_length=MOST_PRESENT)] | None = None


class Relay:
    def __init__(self, context: CommandContext) -> None:
        assert context.session.token
        self._game, self._world = context.game, context.world
        self._commands: CommandTable = context.commands
        self._token = context.session.token
        self._output = RelayOutput(self._game, context.session)
        self._rooms: set[int] = set()
        self.key = relay_key(self._world, self._token)
        for place in self._world.places:
            if place.relay == self.key:
                self._listen_in(place.id, place.local)

    def _listen_in(self, place: str, room: int) -> None:
        if place != ELSEWHERE.id and room not in self._rooms:
            self._rooms.add(room)
            self._game.registry.places[room] = Session(PlaceLink(self._output, place, room), THROUGH_A_RELAY)

    def close(self) -> None:
        for room in self._rooms:
            del self._game.registry.places[room]
        # The transaction that ends the relay's session is still open.
        self._game.clock.callLater(0, end_sessions, self._game, list(self._output.guests.values()))

    def submit(self, typed: GuestLine) -> None:
        """Call it while no transaction is open."""
        try:
            session = self._output.guests.get(typed.guest.id)
            if session is None or session.is_closed:
                session = run_transaction(self._game, partial(self._admit, typed.guest))
            most = self._game.limits.queued_lines
            if len(session.inputs) >= most:
                raise past_limit("Too many of your lines are waiting", "queued_lines", most)
        except Refusal as refusal:
            self._output.refuse(typed.guest.id, typed.id, refusal)
            return
        assert isinstance(session.link, GuestLink)
        if typed.id not in session.link.unanswered:
            session.link.unanswered.add(typed.id)
            self._game.dispatcher.scheduler.submit(session, partial(self._carry_out, session, typed))

    def _carry_out(self, session: Session, typed: GuestLine) -> None:
        """The place is arranged only when the line's turn has come, so that the line runs where it was typed."""
        try:
            if not self._is_arranged(session, typed):
                run_transaction(self._game, partial(self._arrange, typed))
        except Refusal as refusal:
            assert isinstance(session.link, GuestLink)
            session.link.unanswered.discard(typed.id)
            self._output.refuse(typed.guest.id, typed.id, refusal)
            return
        request = msgspec.json.encode({"id": typed.id, "command": typed.line}).decode()
        self._game.dispatcher.take_line(session, request)

    def _is_arranged(self, session: Session, typed: GuestLine) -> bool:
        room = known_room(self._world, self._token, typed.place)
        if room is None or session.player not in self._game.seeds:
            return False
        for guest in (typed.guest, *(typed.present or ())):
            character = known_guest(self._world, self._token, guest)
            if character is None or character.room != room.id or guest.id not in self._output.guests:
                return False
        return not self._gone_from(room, typed)

    def _gone_from(self, room: Room, typed: GuestLine) -> list[Character]:
        if typed.present is None:
            return []
        present = {typed.guest.id, *(each.id for each in typed.present)}
        inside = self._world.players_in[room.id]
        gone = (self._world.guest_ids.get(player) for player in sorted(inside))
        return [self._world.characters[each.local] for each in gone if each and each.id not in present]

    def _arrange(self, typed: GuestLine, transaction: Transaction) -> None:
        room = room_for(transaction, self._token, typed.place)
        for character in self._gone_from(room, typed):
            # Or they could read back all that happens in the place while they are away from it.
            move(transaction, character, room_for(transaction, self._token, ELSEWHERE))
            sessions = self._game.registry.sessions_of([character.id])
            idle = [each for each in sessions if not (each.inputs or each.is_waiting)]
            transaction.after_commit(partial(end_sessions, self._game, idle))
        me = self._bring(typed.guest, room, transaction)
        for guest in typed.present or ():
            try:
                self._bring(guest, room, transaction)
            except Refusal:  # an onlooker who is banned, or is one guest too many, stops nobody's roll
                continue
        seeds_of(transaction, me)
        transaction.after_commit(partial(self._listen_in, typed.place.id, room.id))

    def _bring(self, guest: Named, room: Room, transaction: Transaction) -> Character:
        session = self._admit(guest, transaction)
        character = self._world.characters[session.player]
        if character.room != room.id:
            move(transaction, character, room)
        return character

    def _admit(self, guest: Named, transaction: Transaction) -> Session:
        """The guest's session, which is opened if need be."""
        game, was_known = self._game, known_guest(self._world, self._token, guest)
        character = character_for(transaction, self._token, guest)
        session = self._output.guests.get(guest.id)
        if session is None or session.is_closed:
            link = GuestLink(self._output, guest.id, character.id)
            session = link.session = Session(link, THROUGH_A_RELAY)
            context = CommandContext(game, self._commands, Response(session))
            context.transaction = transaction
            check_not_banned(context, character)
            game.registry.add(session)
            game.registry.attach(session, character, None, transaction.now)
            self._output.guests[guest.id] = session
            transaction.on_undo(partial(self._forget, guest.id, session))
            session.joined_at = session.heard_at = game.store.seq
            self._world.characters.update(character, left_at=None)
            show_waiting(context)
        if not was_known and character.name != guest.name:
            transaction.send([session], notice(f"The dice know you as {character.name}.", "notice"))
        return session

    def _forget(self, guest: str, session: Session) -> None:
        del self._output.guests[guest]
        self._game.registry.detach(session)
        self._game.registry.remove(session)
