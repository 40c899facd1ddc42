"""CSV downloads."""

import csv
import re
from collections.abc import Iterable

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

#: The most rows in one file. Its ``Link`` header leads to the next.
CSV_ROWS = 10_000
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_VALUE = re.compile(rf"true|false|({_MONTH})[a-z]*[ -]?\d+", re.IGNORECASE)


def download(title: str, rows: Iterable[Iterable[object]], following: str = "") -> HttpResponse:
    response = HttpResponse("\ufeff", "text/csv; charset=utf-8")
    disposition = content_disposition_header(True, f"{slugify(title)}.csv")
    response["Content-Disposition"] = str(disposition)
    if following:
        response["Link"] = f'<{following}>; rel="next"'
    csv.writer(response).writerows(rows)
    return response


def as_text(name: str) -> str:
    """A spreadsheet would run =1+1, and read 12e45678, MAR1 or TRUE as a value."""
    plain = name.lstrip(".*_")[:1].isalpha() and not _VALUE.fullmatch(name)
    return name if plain else f"'{name}"
