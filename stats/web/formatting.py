"""Figures as people read them."""

from datetime import datetime

from django.utils import dateformat, timezone


def duration(time_ms: int | None) -> str:
    """4.250 s, 1:04.250 or 2:01:04. Every digit that decides a rank is shown, below an hour."""
    if not time_ms:
        return "–"
    seconds, thousandths = divmod(time_ms, 1000)
    return f"{seconds}.{thousandths:03} s" if seconds < 60 else _clock(seconds, thousandths)


def round_duration(time_ms: int) -> str:
    return f"{time_ms / 1000:g} s" if time_ms < 60_000 else _clock(time_ms // 1000)


def ago(moment: datetime) -> str:
    minutes = int((timezone.now() - moment).total_seconds() // 60)
    if minutes < 1:
        return "just now"
    if minutes < 60:
        return f"{minutes} min ago"
    return f"{minutes // 60} h ago" if minutes < 24 * 60 else day(moment)


def day(moment: datetime) -> str:
    local = timezone.localtime(moment)
    return dateformat.format(local, "j M" if local.year == timezone.localdate().year else "j M Y")


def _clock(seconds: int, thousandths: int | None = None) -> str:
    hours, minutes = divmod(seconds // 60, 60)
    if hours:
        return f"{hours}:{minutes:02}:{seconds % 60:02}"
    return f"{minutes}:{seconds % 60:02}" + ("" if thousandths is None else f".{thousandths:03}")
