"""Reading `manifest.csv` as spreadsheets save it."""

import csv
import re
from contextlib import suppress
from datetime import date, datetime
from io import StringIO

from leaderboard.imports.files import BrokenInput

NAME = "manifest.csv"
COLUMNS = ["file", "model", "task", "effort", "harness", "date", "released", "cost"]
DELIMITERS = ",;\t"
# The header may stand below a title, or below Excel's `sep=;`.
MOST_TITLE_LINES = 20
BLANKS = {"", "-", "–", "—", "n/a", "#n/a", "na", "null"}

# Dates are matched with every separator turned into a space.
PLAIN_DATES = ["%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y"]
DAY_FIRST = ["%d %m %Y", "%d %m %y"]
MONTH_FIRST = ["%m %d %Y", "%m %d %y"]
TIME_OF_DAY = re.compile(r"[T ]+\d{1,2}:\d\d.*")

Cells = dict[str, str]


def read_manifest(text: str) -> tuple[dict[int, Cells], list[str]]:
    """Each row's cells by its line number, without the blank ones; and the columns that are not ours."""
    lines = StringIO(text).readlines()
    start, delimiter, header = find_header(lines)
    reader = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True)
    rows = {}
    try:
        for cells in reader:
            number = start + 1 + reader.line_num
            if any(cell.strip() for cell in cells[len(header) :]):
                raise BrokenInput(f"{NAME}, line {number}: It has more cells than the header. Quote any with a comma.")
            named = zip(header, map(str.strip, cells), strict=False)
            if row := {name: cell for name, cell in named if name in COLUMNS and cell.casefold() not in BLANKS}:
                rows[number] = row
    except csv.Error as error:
        raise BrokenInput(f"{NAME}, line {start + 1 + reader.line_num}: {error}.") from None
    return rows, [name for name in header if name and name not in COLUMNS]


def find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """Its index, its delimiter and its names."""
    for index, line in enumerate(lines[:MOST_TITLE_LINES]):
        for delimiter in DELIMITERS:
            names = [name.strip().strip('"').strip().casefold() for name in line.split(delimiter)]
            if "file" in names and "model" in names:
                header = [name.strip().casefold() for name in next(csv.reader([line], delimiter=delimiter))]
                if twice := [name for name in COLUMNS if header.count(name) > 1]:
                    raise BrokenInput(f"{NAME}: It has two columns named {twice[0]}.")
                return index, delimiter, header
    raise BrokenInput(f"{NAME}: No line is a header with the columns `file` and `model`.")


def date_in(text: str, formats: list[str]) -> date | None:
    words = re.sub(r"[\s,./-]+", " ", TIME_OF_DAY.sub("", text)).strip()
    for form in formats:
        with suppress(ValueError):
            return datetime.strptime(words, form).date()
    return None


def date_orders(rows: list[Cells]) -> list[list[str]]:
    """Of day first and month first, those that fit every date in the file."""
    texts = {row[name] for row in rows for name in ("date", "released") if name in row}
    numeric = [text for text in texts if date_in(text, DAY_FIRST + MONTH_FIRST) and not date_in(text, PLAIN_DATES)]
    # Nobody writes the month first with dots.
    orders = [DAY_FIRST] if any("." in TIME_OF_DAY.sub("", text) for text in numeric) else [DAY_FIRST, MONTH_FIRST]
    return [order for order in orders if all(date_in(text, order) for text in numeric)]


def parse_date(row: Cells, column: str, orders: list[list[str]]) -> date | None:
    if not (text := row.get(column)):
        return None
    if plain := date_in(text, PLAIN_DATES):
        return plain
    readings = {date_in(text, order) for order in orders} - {None}
    if len(readings) == 1:
        return readings.pop()
    cause = "could have the day or the month first" if date_in(text, DAY_FIRST + MONTH_FIRST) else "is not a whole date"
    raise BrokenInput(f"{column}: {text!r} {cause}. Write it as YYYY-MM-DD.")


def parse_cost(row: Cells) -> float | None:
    if not (text := row.get("cost")):
        return None
    # No drawing costs a thousand dollars, so a comma is a decimal comma.
    number = re.sub(r"(?i)USD|US\$|\$|\s", "", text).replace(",", ".")
    if not re.fullmatch(r"(?i)\+?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", number):
        raise BrokenInput(f"cost: {text!r} is not an amount of US dollars, such as 0.12.")
    return float(number)
