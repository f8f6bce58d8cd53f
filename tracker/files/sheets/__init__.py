"""Imports sheets as people keep them.

Every source becomes the same rows (`sources`), the header says what each column is (`columns`), and
one importer adds the records (`importer`).
"""
