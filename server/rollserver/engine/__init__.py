"""What commands run on: dispatch, transactions, the roll path, and the life of calls, tasks and scenes."""
