"""Settings, their documented defaults, and each rule system's traits, ladders, house rules and sample cast."""

from rollconfig.loading import load_settings
from rollconfig.settings import Limits, Settings
from rollconfig.textfiles import EncodingError, decode_text, guess_encoding
from rollconfig.validation import SettingsError, validate

__all__ = [
    "EncodingError",
    "Limits",
    "Settings",
    "SettingsError",
    "decode_text",
    "guess_encoding",
    "load_settings",
    "validate",
]
