"""Every kind of event, as a frozen struct. The published schema and docs/events.md are made from these."""
