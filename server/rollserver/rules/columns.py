"""How a rule system's spreadsheet columns and cells read."""

from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal


class Columns:
    """What a spreadsheet may say of one system's traits, beyond a name over each column and a number in each cell.

    The defaults suit any system with named traits and whole numbers, negative ones too: `System.sheet_value` alone
    sets the bounds. A system that needs more returns a subclass from `System.columns`.
    """

    #: The traits that take specialties, each with those that the game lists. A header may then be `Fighting (Axes)`,
    #: and a cell `4 (Axes 1B)`.
    specialties: Mapping[str, Sequence[str]] = {}
    #: The skills that a sheet keeps as levels learned, but that a file may give as final levels.
    learned_skills: Collection[str] = ()
    #: The definition, for `System.with_skill`, of a new trait whose header gives none.
    default_definition = ""
    #: Whether any header over numbers is a trait, as on a sheet that takes any name.
    takes_any_name = False
    #: Whether a column of numbers that is like no trait is skipped with a note, and does not stop the import.
    skips_other_columns = False

    def reason_to_skip(self, trait: str, cells: Collection[str]) -> str:
        """A note for a column that is headed by a trait, but whose cells are not what a sheet holds of it."""
        return ""

    def check_number(self, trait: str, value: int, unit: str, has_plus: bool) -> None:
        """Refuses a number that is within bounds, but written so that it could mean two things."""

    def fraction_advice(self, number: Decimal, unit: str) -> str:
        """What to type in place of a number that is not whole, if the system can tell."""
        return ""

    def looks_final(self, skill: str, sheet: Mapping[str, int]) -> bool:
        """Whether the number under one of `learned_skills` is more likely a final level."""
        return False

    def from_final(self, skill: str, sheet: Mapping[str, int]) -> tuple[int, str]:
        """The levels learned for a final level, and any remark for the report. It refuses an impossible level."""
        return sheet[skill], ""

    def assumptions(self, skill: str, given: Collection[str]) -> list[str]:
        """Remarks on what `from_final` has to assume, where a file gives only these traits."""
        return []
