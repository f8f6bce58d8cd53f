"""Reads jobs from lines of chat."""
