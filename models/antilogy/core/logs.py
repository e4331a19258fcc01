"""Log records with fields, as text or as JSON Lines. No record may hold a user's text."""

import json
import logging
from datetime import UTC, datetime


def without_message(error: BaseException) -> BaseException:
    """The error's type and traceback, without a message that might quote what a user sent."""
    return RuntimeError(type(error).__name__).with_traceback(error.__traceback__)


class TextFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(message)s", "%H:%M:%S")

    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        fields = (f"{name}={value}" for name, value in getattr(record, "fields", {}).items())
        return " ".join([super().formatMessage(record), *fields])


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return json.dumps(entry)
