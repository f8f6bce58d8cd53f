"""The files that a GM imports and exports: campaigns in TOML, sheets and calendars."""
