"""Log lines as JSON, for PUZZLEHUB_LOG_FORMAT=json."""

from typing import Any

from pythonjsonlogger import json


class JsonFormatter(json.JsonFormatter):
    def __init__(self) -> None:
        names = {"levelname": "level", "name": "logger", "exc_info": "exception"}
        super().__init__(["levelname", "name", "message"], rename_fields=names, timestamp="time")

    def process_log_record(self, log_data: dict[str, Any]) -> dict[str, Any]:
        """Leaves out what libraries attach to a record, such as a request or a task's arguments."""
        time = log_data["time"].isoformat(timespec="milliseconds")
        rest = {
            name: log_data[name] for name in ("logger", "message", "exception") if name in log_data
        }
        return {"time": time, "level": log_data["level"].lower(), **rest}
