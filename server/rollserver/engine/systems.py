"""The rule systems of a running game: reading them from its settings and its folder, and checking that they fit it."""

from collections.abc import Iterable
from pathlib import Path

from rollconfig import Settings, SettingsError
from rollconfig.validation import near_match
from rollserver.rules.catalog import Catalog
from rollserver.rules.library import read_folder
from rollserver.store.backups import SYSTEMS


def read_catalog(folder: Path, settings: Settings) -> Catalog:
    """Raises `SettingsError` at the first bad file. It reads the disk, so in play it belongs in a worker."""
    catalog = Catalog.from_settings(settings.systems, read_folder(folder / SYSTEMS))
    chosen, known = settings.game.system, list(catalog.systems)
    if chosen not in known:
        raise SettingsError(f"game.system is '{chosen}', not one of: {', '.join(known)}.{near_match(chosen, known)}")
    return catalog


def check_ids(ids: Iterable[str], taken: frozenset[str]) -> None:
    """An id is typed as a switch, so one such as `secret` would change what a command means."""
    for system_id in ids:
        if system_id in taken:
            raise SettingsError(f"{system_id}.toml: commands use /{system_id}, so no system can. Rename the file.")
