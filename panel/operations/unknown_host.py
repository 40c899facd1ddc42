"""The log's line about a request for a host that is not the hub's."""

import logging


class InOneLine(logging.Filter):
    """Django would give a traceback, and name a setting that an owner cannot reach."""

    def filter(self, record: logging.LogRecord) -> bool:
        host = getattr(record, "request").META.get("HTTP_HOST", "")  # noqa: B009 - Django adds it
        record.msg = "Refused a request for the host %r. If it is this hub's, set PUZZLEHUB_URL."
        record.args, record.exc_info = (host[:255],), None
        return True
