"""JSON for a job's rows, by pydantic's Rust code, which is several times as quick on numbers.

It refuses a lone surrogate and deep nesting, which users may send. `json` takes over for those.
"""

import json
from typing import Any

import pydantic_core


def loads(text: str | bytes) -> Any:
    try:
        return pydantic_core.from_json(text, cache_strings=False)  # A cache would keep users' text.
    except (ValueError, TypeError):
        return json.loads(text)


def dumps(value: object) -> str:
    try:
        return pydantic_core.to_json(value, ensure_ascii=True).decode()
    except (ValueError, pydantic_core.PydanticSerializationError):
        return json.dumps(value)
