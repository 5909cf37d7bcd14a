"""Wording, the matching of typed names, and times. Pure, and used by every layer."""
