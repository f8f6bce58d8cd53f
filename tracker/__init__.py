"""Runs a crew's downtime between games."""

__version__ = "0.4.0"
