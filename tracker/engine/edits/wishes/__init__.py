"""Carrying out wishes, from chat, typed lines or players' requests."""
