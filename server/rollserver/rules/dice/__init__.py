"""Pools of dice, for straight dice and system files alike: how they are rolled, and their exact odds.

pool = Pool(7, 10, explode=Faces(">=", 9))
hits = Tally("count", Faces(">=", 8))

Roller(source, spare=993).roll(pool).tally(hits)
Reckoning([pool], spare=993).joint([(pool, [hits])]).ways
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
