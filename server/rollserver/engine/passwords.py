"""Password hashing. Both methods are slow on purpose, so they run in a worker."""

import re
import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from rollconfig import Limits
from rollserver.errors import Refusal

_MEMORY_KIB = 19 * 1024
_QUOTED = re.compile(r'["“”„](.+)["“”]')


class Passwords:
    def __init__(self, memory_kib: int = _MEMORY_KIB) -> None:
        self._hasher = PasswordHasher(time_cost=2, memory_cost=memory_kib, parallelism=1)

    def hash(self, password: str) -> str:
        return self._hasher.hash(_as_bytes(unquoted(password)))

    def matches(self, hashed: str, password: str) -> bool:
        """Quotes around a password are no part of it, but a hash stored by 0.1.0 may include them."""
        bare = unquoted(password)
        spellings = dict.fromkeys([bare, password, f'"{bare}"', f"“{bare}”"])
        return any(self._matches_exactly(hashed, each) for each in spellings)

    def _matches_exactly(self, hashed: str, password: str) -> bool:
        try:
            return self._hasher.verify(hashed, _as_bytes(password))
        except (VerificationError, InvalidHashError):
            return False


def unquoted(password: str) -> str:
    found = _QUOTED.fullmatch(password)
    return found[1] if found else password


def _as_bytes(password: str) -> bytes:
    """Keyboards differ in whether an accent is one character or two."""
    return unicodedata.normalize("NFKC", password).encode()


def check_new_password(password: str, limits: Limits) -> None:
    password = unquoted(password)
    if len(password) < limits.password_shortest:
        raise Refusal(f"A password needs {limits.password_shortest} characters (limits.password_shortest).", "limit")
    if password.startswith("@@") or password == "IDLE":  # at a prompt it would be taken for a client's keep-alive
        raise Refusal("A password cannot be IDLE or start with @@.")
