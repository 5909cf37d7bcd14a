"""A consistent copy of a game, running or not, and the way back."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from rollserver.store.folder import (
    DATABASE,
    StoreError,
    check,
    database_in,
    has_log,
    hold,
    open_durably,
    open_to_read,
    put_in_place,
)

SETTINGS = "game.toml"


def back_up(folder: Path, target: Path) -> None:
    """One file, which holds the game's TOML too."""
    source = database_in(folder)
    if target.exists():
        raise StoreError(f"{target} exists already. Name a new file.")
    check(source, in_use=True)
    with _Partial(target) as partial, closing(open_durably(partial)) as copy, closing(open_to_read(source)) as db:
        db.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")
        if (folder / SETTINGS).is_file():
            copy.execute("CREATE TABLE backup_files (name TEXT, content BLOB)")
            copy.execute("INSERT INTO backup_files VALUES (?, ?)", (SETTINGS, (folder / SETTINGS).read_bytes()))
        check(partial, whole=True)


def restore(backup: Path, folder: Path, replace: bool) -> Path | None:
    """Returns where the game that was in the folder has been set aside, if there was one."""
    if not backup.is_file():
        raise StoreError(f"There is no file {backup}. Name one that rollserver backup made.")
    check(backup, whole=True)
    with hold(folder):
        target = folder / DATABASE
        is_occupied = target.exists() or has_log(target)  # a log left behind would be played into the restored game
        if is_occupied and not replace:
            raise StoreError(f"{folder} holds a game already. With --replace it is set aside, not deleted.")
        with _Partial(target) as partial:
            with closing(open_durably(partial)) as copy, closing(open_to_read(backup, not has_log(backup))) as db:
                db.backup(copy)
                settings = _take_settings(copy)
            aside = _set_aside(folder, with_settings=settings is not None) if is_occupied else None
            if settings is not None and not (folder / SETTINGS).exists():
                (folder / SETTINGS).touch(0o600)
                (folder / SETTINGS).write_bytes(settings)
    return aside


def _take_settings(copy: sqlite3.Connection) -> bytes | None:
    if not copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'backup_files'").fetchone():
        return None
    content: bytes = copy.execute("SELECT content FROM backup_files").fetchone()[0]
    copy.execute("DROP TABLE backup_files")
    return content


def _set_aside(folder: Path, with_settings: bool) -> Path:
    aside = next(path for number in range(1, 10**6) if not (path := folder / f"replaced-{number}").exists())
    aside.mkdir(mode=0o700)
    for file in [*folder.glob(f"{DATABASE}*"), *[folder / SETTINGS] * with_settings]:
        with suppress(FileNotFoundError):
            file.rename(aside / file.name)
    return aside


class _Partial:
    """A private file that takes the target's name only once it is whole."""

    def __init__(self, target: Path) -> None:
        self._target = target
        self._path = target.with_name(f".partial-{os.getpid()}-{target.name}")

    def __enter__(self) -> Path:
        try:
            self._path.touch(mode=0o600)
        except OSError as error:
            raise StoreError(f"Cannot write {self._target}: {error.strerror}.") from None
        return self._path

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if error is None:
            put_in_place(self._path, self._target)
            return
        self._path.unlink(missing_ok=True)
        if isinstance(error, sqlite3.Error | OSError):
            raise StoreError(f"Cannot write {self._target}: {error}.") from None
