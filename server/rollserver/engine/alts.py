"""Telling the monitors when one person's characters meet in a roll."""

from collections.abc import Iterable

from rollserver.engine.announcing import tell_players
from rollserver.engine.context import CommandContext
from rollserver.text.wording import listed
from rollserver.views.events.characters import AltsMet
from rollserver.views.secrecy.people import told_of_alts_meeting


def tell_of_own_alts(context: CommandContext, receipt: str, involved: Iterable[int]) -> None:
    """`involved` are the characters whom the roll or proof opposes, helps or builds on. The record itself says nothing
    of this, since players read it. A monitor who runs a fight for their own character is not reported."""
    own, me = context.person.characters, context.me
    if len(own) == 1 or me.is_monitor:
        return
    alts = context.world.names_of(sorted(set(involved).intersection(own) - {me.id}))
    if alts:
        text = (
            f"For monitors: one person plays {listed([me.name, *alts])}, who meet in {receipt}. See +verify {receipt}"
        )
        event = AltsMet(text=text, id=receipt, who=me.name, alts=alts)
        tell_players(context.transaction, 0, 0, told_of_alts_meeting(context.world), event)
