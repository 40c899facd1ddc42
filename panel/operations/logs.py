"""Log lines as JSON, for PUZZLEHUB_LOG_FORMAT=json."""

from typing import Any

from pythonjsonlogger import json

_FIELDS: tuple[str, ...] = ("time", "level", "logger", "message", "exception")


class JsonFormatter(json.JsonFormatter):
    def __init__(self) -> None:
        names = {"levelname": "level", "name": "logger", "exc_info": "exception"}
        super().__init__(["levelname", "name", "message"], rename_fields=names, timestamp="time")

    def process_log_record(self, log_data: dict[str, Any]) -> dict[str, Any]:
        """Leaves out what libraries attach to a record, such as a request or a task's arguments."""
        log_data["time"] = log_data["time"].isoformat(timespec="milliseconds")
        log_data["level"] = log_data["level"].lower()
        return {name: log_data[name] for name in _FIELDS if name in log_data}
