"""The host's orders, under their former name."""

from rollserver.engine.host import Answer, ImportSheets, Order, ResetPassword, UndoImport, run_order

__all__ = ["Answer", "ImportSheets", "Order", "ResetPassword", "UndoImport", "run_order"]
