"""Importing: the form that names a file, and the preview of a sheet or of pasted cells."""

from tracker.ui.imports.form import import_more as import_more
from tracker.ui.imports.screen import preview_paste as preview_paste
