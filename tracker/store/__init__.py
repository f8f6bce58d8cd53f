"""Campaigns on disk: one SQLite file each, with its undo history."""
