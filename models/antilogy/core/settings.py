"""Every setting, each read from the environment variable `ANTILOGY_<NAME>`."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    Field,
    HttpUrl,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from antilogy.core.errors import SetupError
from antilogy.core.validation import explain


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="ANTILOGY_", env_ignore_empty=True, extra="forbid", hide_input_in_errors=True
    )

    home: Path = Field(default=Path("~/.antilogy"), validate_default=True)
    database_url: str | None = Field(default=None, repr=False)
    artifacts: str | None = Field(default=None, repr=False)
    checkpoints: Annotated[dict[str, Path], NoDecode] = {}
    heartbeat_file: Path | None = None
    log_format: Literal["text", "json"] = "text"

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    api_keys: Annotated[list[str], NoDecode] = Field(default=[], repr=False)
    admin_keys: Annotated[list[str], NoDecode] = Field(default=[], repr=False)
    allow_open: bool = False
    allowed_hosts: Annotated[list[str], NoDecode] = []

    redis_url: str | None = Field(default=None, repr=False)
    queue_limit: PositiveInt = 512
    deadline_seconds: PositiveFloat = 120
    stall_seconds: PositiveFloat = 30
    max_uploads: PositiveInt = 4
    max_open_jobs: PositiveInt = 20
    job_expiry_hours: float = Field(default=168, gt=0, le=10**6)

    backend: Literal["onnx", "torch"] = "onnx"
    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["auto", "fp32", "fp16", "int8"] = "auto"
    threads: PositiveInt | None = None
    token_budget: PositiveInt | None = None
    cache_bytes: int = Field(default=64 * 2**20, ge=0)
    max_loaded_models: PositiveInt = 4
    preload: Annotated[list[str], NoDecode] = ["doge", "ecase", "encoder", "verifier"]

    llm_url: str | None = None
    llm_model: str | None = Field(default=None, validate_default=True)
    llm_key: SecretStr | None = None
    llm_concurrency: int = Field(default=4, ge=1, le=256)
    llm_timeout_seconds: PositiveFloat = 120

    max_body_bytes: PositiveInt = 10 * 2**20
    max_statement_characters: PositiveInt = 10_000
    max_pairs: PositiveInt = 1_000
    max_statements: PositiveInt = 2_000
    max_document_characters: PositiveInt = 50_000
    max_claims: PositiveInt = 100
    max_source_characters: PositiveInt = 200_000
    max_themes: PositiveInt = 200
    max_job_body_bytes: PositiveInt = 200 * 2**20
    max_job_statement_characters: PositiveInt = 100_000
    max_job_rows: PositiveInt = 1_000_000
    max_job_embeddings: PositiveInt = 100_000
    max_job_document_characters: PositiveInt = 2_000_000
    max_job_theme_statements: PositiveInt = 200_000
    max_job_claims: PositiveInt = 10_000
    max_job_source_characters: PositiveInt = 20_000_000

    @property
    def has_keys(self) -> bool:
        return bool(self.api_keys or self.admin_keys)

    @field_validator("home")
    @classmethod
    def _expanded(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @field_validator("api_keys", "admin_keys", mode="before")
    @classmethod
    def _listed(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        keys = _entries(value)
        if not keys or any(key.endswith(":") for key in keys):
            raise ValueError("holds an empty key; write KEY or OWNER:KEY, separated by commas")
        return keys

    @field_validator("allowed_hosts", mode="before")
    @classmethod
    def _hosts(cls, value: object) -> object:
        return _entries(value.lower()) if isinstance(value, str) else value

    @field_validator("preload", mode="before")
    @classmethod
    def _models(cls, value: object) -> object:
        return _entries(value) if isinstance(value, str) else value

    @field_validator("database_url")
    @classmethod
    def _database(cls, url: str | None) -> str | None:
        if url and not re.match(r"postgres(ql)?(\+psycopg)?://|sqlite:///(?!:memory:).", url):
            raise ValueError("must start with postgresql://, or with sqlite:/// and a file")
        return url

    @field_validator("checkpoints", mode="before")
    @classmethod
    def _named(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        matches = [re.fullmatch(r"([\w.-]+)=(.+)", entry) for entry in _entries(value)]
        if not all(matches):
            raise ValueError("must be NAME=FOLDER entries, separated by commas")
        return {match[1]: Path(match[2]).expanduser() for match in matches if match}

    @field_validator("redis_url")
    @classmethod
    def _redis(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("redis://", "rediss://", "unix://")):
            raise ValueError("must start with redis://, rediss:// or unix://")
        return url

    @field_validator("llm_url")
    @classmethod
    def _llm_url(cls, url: str | None) -> str | None:
        if url and not re.fullmatch(r"https?://[^@?#]+", url):
            raise ValueError("must be like http://localhost:11434/v1, with no password or query")
        return url and str(HttpUrl(url))

    @field_validator("llm_model")
    @classmethod
    def _llm_model(cls, model: str | None, others: ValidationInfo) -> str | None:
        if others.data.get("llm_url") and not model:
            raise ValueError("must be set with ANTILOGY_LLM_URL")
        return model

    @field_validator("llm_key", mode="before")
    @classmethod
    def _llm_key(cls, key: object) -> object:
        if isinstance(key, str) and not re.fullmatch(r"[!-~]+", key := key.strip()):
            raise ValueError("must be ASCII without spaces")
        return key


def _entries(listed: str) -> list[str]:
    return [entry.strip() for entry in listed.split(",") if entry.strip()]


def load_settings(**overrides: Any) -> Settings:
    """From the environment, with the overrides that are not None on top."""
    try:
        return Settings(**{name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        faults = error.errors()
        named = [{**fault, "loc": [f"ANTILOGY_{fault['loc'][0]}".upper()]} for fault in faults]
        raise SetupError(f"{explain(named)}.") from error
