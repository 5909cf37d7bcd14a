"""Pools of dice, for straight dice and system files alike: how they are rolled, and their exact odds.

A `Pool` says what the dice are, and a `Tally` is one number to read from them. A `Roller` draws pools, and a
`Reckoning` gives the chance of every row of tallies.
"""

from rollgrammar.syntax import Faces, Keep
from rollserver.rules.dice.faces import endless
from rollserver.rules.dice.pools import Pool, Tally, kept_count, matches
from rollserver.rules.dice.reckoning import Joint, Reckoning
from rollserver.rules.dice.rolling import Rolled, RolledDie, Roller

__all__ = [
    "Faces",
    "Joint",
    "Keep",
    "Pool",
    "Reckoning",
    "Rolled",
    "RolledDie",
    "Roller",
    "Tally",
    "endless",
    "kept_count",
    "matches",
]
