"""The rule numbers: defaults.toml, and a campaign's house rules over it."""
