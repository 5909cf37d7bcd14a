"""Which `Columns` a rule system has."""

from typing import Any

from rollserver.rules.argo import Argo
from rollserver.rules.argo.columns import ArgoColumns
from rollserver.rules.chronicle import Chronicle
from rollserver.rules.chronicle.columns import ChronicleColumns
from rollserver.rules.columns import Columns
from rollserver.rules.d100 import D100
from rollserver.rules.d100.columns import D100Columns
from rollserver.rules.system import System


def columns_of(system: System[Any]) -> Columns:
    if isinstance(system, Argo):
        return ArgoColumns(system.config)
    if isinstance(system, Chronicle):
        return ChronicleColumns(system.config)
    if isinstance(system, D100):
        return D100Columns(system.config.attributes)
    return Columns()
