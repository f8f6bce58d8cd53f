"""A sheet's cell as the text that a GM would type in a form."""

import re

from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.values import fields
from tracker.files.sheets.headers import TABLES
from tracker.files.sheets.rows import DASHES, NO_VALUE, SHARED_NUMBER, Sheet

CELL_ERROR = re.compile(r"#(?:REF!|N/A|NAME\?|VALUE!|DIV/0!|NUM!|NULL!|SPILL!|CALC!|ERROR!)")
WITH_DECIMAL_COMMA = re.compile(r"(?<![\d,.])(\d+|\d{1,3}(?:[. ]\d{3})+),00?(?![\d,])")
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
ACCOUNTING_ZERO = re.compile(rf"{fields.UNIT}\s*[-–—]|[-–—]\s*{fields.UNIT}", re.IGNORECASE)
"""The amount 0 as a spreadsheet's accounting format shows it: `$-` or `- €`."""
HOURS_AND_MINUTES = re.compile(r"(\d{1,6}):([0-5]\d)(?::([0-5]\d))?")


def value_of(sheet: Sheet, table: str, key: str, text: str) -> str:
    """A cell's text as it would be typed in the `key` field of one of `table`'s records."""
    refuse_errors(text)
    declared = fields.declared(TABLES[table]).get(key)
    kind = declared.kind if declared else None
    if isinstance(kind, fields.Text):
        return text
    if text in DASHES:
        return ""
    if isinstance(kind, fields.ListOf | fields.TableOf):
        return text.replace("\n", ", ")
    if ACCOUNTING_ZERO.fullmatch(text):
        return "0"
    if key in ("time", "repair_time") and (parts := HOURS_AND_MINUTES.fullmatch(text)):
        return duration_text(*map(int, parts.groups("0")))
    return without_decimal_comma(text) if sheet.has_decimal_commas else text


def refuse_errors(text: str) -> None:
    if text == NO_VALUE:
        raise Refusal("its formula has no saved result. Open the workbook and save it again.")
    if text == SHARED_NUMBER:
        raise Refusal("it is merged with the number above. Give each row its own number.")
    if CELL_ERROR.fullmatch(text):
        raise Refusal(f"the cell shows the error {text}. Mend it in the spreadsheet.")


def duration_text(hours: int, minutes: int, seconds: int) -> str:
    """A duration such as `26h30m`. It has no days, since a job's day is only one shift long."""
    parts = {"h": hours, "m": minutes, "s": seconds}
    return "".join(f"{count}{unit}" for unit, count in parts.items() if count) or "0h"


def without_decimal_comma(text: str) -> str:
    if AMBIGUOUS.fullmatch(text):
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        raise Refusal(
            f"{quote(text)} could mean {whole} or {float(decimal):g}. Write it with no comma."
        )
    return WITH_DECIMAL_COMMA.sub(lambda found: re.sub("[. ]", "", found[1]), text)
