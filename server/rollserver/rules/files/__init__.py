"""Rule systems that are written as TOML files, and have no code of their own.

`loading` reads and checks a file, and makes a `FileSystem` of it. Its mechanics go into the record of each roll, and
`rules_defined` makes rules of those again, so an old roll needs no file.
"""

from rollserver.rules.files.loading import SHIPPED, load_file, load_text, shipped_system, shipped_text
from rollserver.rules.files.mistakes import BadFile
from rollserver.rules.files.rules import FileRules, rules_defined
from rollserver.rules.files.system import FileSystem

__all__ = [
    "SHIPPED",
    "BadFile",
    "FileRules",
    "FileSystem",
    "load_file",
    "load_text",
    "rules_defined",
    "shipped_system",
    "shipped_text",
]
