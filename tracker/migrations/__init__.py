"""Brings what an earlier release stored up to the current format. No other code knows an old one."""
