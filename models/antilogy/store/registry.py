"""Named models, their immutable numbered versions, and aliases with a history."""

import re
import time
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sql
from sqlalchemy import Connection, Row

from antilogy.core.errors import ConflictError, InvalidInputError, UnknownModelError
from antilogy.core.records import AliasChange, ModelDetail, ModelSummary, Origin, Version
from antilogy.core.replies import ModelInfo
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.manifest import FamilyName, Manifest
from antilogy.store.artifacts import Artifacts
from antilogy.store.database import Database
from antilogy.store.tables import alias_changes, versions

CHAMPION = "champion"

_NAME = "[A-Za-z][A-Za-z0-9._-]{0,63}"
_REFERENCE = re.compile(rf"({_NAME})(?:@({_NAME})|:([0-9]{{1,9}}))?")
_Row = Row[*tuple[Any, ...]]
_LOCK = "registry"
_RELEASE = "release"


class Registry:
    def __init__(self, database: Database, artifacts: Artifacts) -> None:
        self._database, self.artifacts = database, artifacts
        self._manifests: dict[tuple[str, int], Manifest] = {}

    def resolve(self, reference: str, family: FamilyName | None = None) -> ModelInfo:
        """The version that `name`, `name@alias` or `name:version` stands for now."""
        with self._database.reading() as connection:
            row = _find(connection, reference)
            if row is None or family not in (None, row.task):
                names = sorted({r.name for r in _rows(connection) if family in (None, r.task)})
                remedy = f"Use one of {', '.join(names)}, alone or with an @alias or a :version."
                if row is None:
                    raise UnknownModelError(f"model names no registered version. {remedy}")
                raise InvalidInputError(f"model {row.name} is for another task. {remedy}")
        return ModelInfo(name=row.name, version=row.version, digest=row.digest)

    def manifest(self, name: str, version: int) -> Manifest:
        """It is read once, since a version never changes."""
        if (name, version) not in self._manifests:
            query = sql.select(versions.c.manifest).filter_by(name=name, version=version)
            (fields,) = self._database.scalars(query)
            self._manifests[name, version] = Manifest.model_validate(fields)
        return self._manifests[name, version]

    def companion(self, model: ModelInfo, name: str) -> ModelInfo:
        """The `encoder` or `verifier` that goes with a model. Any other name stands for itself."""
        companions = self.manifest(model.name, model.version).companions
        family = next((family for family in companions if family == name), None)
        return self.resolve(companions[family] if family else name, family)

    def with_companions(self, models: Iterable[ModelInfo]) -> list[ModelInfo]:
        """Each once, with its encoder and its verifier where those are not the default ones."""
        found = {}
        for model in models:
            found[model.name, model.version] = model
            for family, name in self.manifest(model.name, model.version).companions.items():
                if name != family:
                    other = self.resolve(name, family)
                    found[other.name, other.version] = other
        return [*found.values()]

    def register(
        self, name: str, checkpoint: Checkpoint, origin: Origin, parent: int | None = None
    ) -> ModelInfo:
        """A name's first version is its champion. Weights that it has already keep their number."""
        check_name(name)
        manifest = checkpoint.manifest
        self.artifacts.put(checkpoint)
        with self._database.writing(_LOCK) as connection:
            known = _rows(connection, name)
            if known and known[0].task != manifest.task:
                raise InvalidInputError(f"{name} is for {known[0].task}. Choose another name.")
            version = next((row.version for row in known if row.digest == manifest.digest), None)
            if version is None:
                version = len(known) + 1
                insert = versions.insert().values(
                    name=name,
                    version=version,
                    task=manifest.task,
                    digest=manifest.digest,
                    origin=origin,
                    parent=parent,
                    manifest=manifest.model_dump(),
                    created_at=time.time(),
                )
                connection.execute(insert)
                history = _history(connection, name, CHAMPION)
                is_bundled = origin == "bundled"
                if not history or (is_bundled and history[-1].action == _RELEASE):
                    action = _RELEASE if is_bundled else "promote"
                    _record(connection, name, CHAMPION, version, action, "antilogy")
        return ModelInfo(name=name, version=version, digest=manifest.digest)

    def holds(self, name: str, digest: str) -> bool:
        with self._database.reading() as connection:
            return any(row.digest == digest for row in _rows(connection, name))

    def promote(
        self, name: str, version: int, *, by: str, alias: str = CHAMPION, over: int | None = None
    ) -> None:
        """With `over`, only if the alias still stands for that version."""
        check_name(alias, "alias")
        self.artifacts.verify(self.resolve(f"{name}:{version}").digest)
        with self._database.writing(_LOCK) as connection:
            if over is not None and _history(connection, name, alias)[-1].version != over:
                raise ConflictError(f"{name}@{alias} is no longer version {over}.")
            _record(connection, name, alias, version, "promote", by)

    def rollback(self, name: str, *, by: str, alias: str = CHAMPION) -> int:
        """Undo the latest promotion that has not been undone, and say which version is back."""
        self.resolve(f"{name}@{alias}")
        with self._database.reading() as connection:
            history = _history(connection, name, alias)
        stack: list[int] = []
        for change in history:
            if change.action == "rollback":
                stack.pop()
            elif stack[-1:] != [change.version]:
                stack.append(change.version)
        if len(stack) < 2:
            raise ConflictError(f"{name}@{alias} has no earlier version to go back to.")
        self.artifacts.verify(self.resolve(f"{name}:{stack[-2]}").digest)
        with self._database.writing(_LOCK) as connection:
            if _history(connection, name, alias) != history:
                raise ConflictError(f"{name}@{alias} has just changed. Look at it, and try again.")
            _record(connection, name, alias, stack[-2], "rollback", by)
        return stack[-2]

    def models(self) -> list[ModelSummary]:
        with self._database.reading() as connection:
            latest = {row.name: row for row in _rows(connection)}
            histories = {name: _history(connection, name) for name in latest}
        return [self._summary(row, histories[name]) for name, row in latest.items()]

    def champions(self) -> list[ModelInfo]:
        return [self.resolve(model.name) for model in self.models()]

    def aliased(self) -> list[ModelInfo]:
        """Every version that an alias stands for."""
        named = (
            (model.name, version) for model in self.models() for version in model.aliases.values()
        )
        return [self.resolve(f"{name}:{version}") for name, version in dict.fromkeys(named)]

    def describe(self, name: str) -> ModelDetail:
        self.resolve(f"{name}:1")
        query = versions.select().where(versions.c.name == name).order_by(versions.c.version)
        with self._database.reading() as connection:
            rows, history = connection.execute(query).all(), _history(connection, name)
        return ModelDetail(
            **dict(self._summary(rows[-1], history)),
            versions=[Version.model_validate(row.manifest | row._asdict()) for row in rows],
            history=[AliasChange.model_validate(change._asdict()) for change in history],
        )

    def _summary(self, latest: _Row, history: Sequence[_Row]) -> ModelSummary:
        aliases = {change.alias: change.version for change in history}
        champion = self.manifest(latest.name, aliases[CHAMPION])
        return ModelSummary(
            name=latest.name,
            task=latest.task,
            latest=latest.version,
            aliases=aliases,
            languages=champion.languages,
            window=champion.settings.get("max_tokens"),
            terms=champion.terms,
        )


def check_name(name: str, field: str = "name") -> None:
    if not re.fullmatch(_NAME, name):
        raise InvalidInputError(
            f"{field} must start with a letter, and hold up to 64 letters, digits, . _ and -."
        )


_BRIEF = sql.select(versions.c.name, versions.c.version, versions.c.digest, versions.c.task)
_NUMBERED = _BRIEF.where(
    versions.c.name == sql.bindparam("name"), versions.c.version == sql.bindparam("version")
)
_ALIASED = _BRIEF.where(
    versions.c.name == sql.bindparam("name"),
    versions.c.version
    == sql.select(alias_changes.c.version)
    .where(alias_changes.c.name == sql.bindparam("name"))
    .where(alias_changes.c.alias == sql.bindparam("alias"))
    .order_by(alias_changes.c.id.desc())
    .limit(1)
    .scalar_subquery(),
)


def _find(connection: Connection, reference: str) -> _Row | None:
    if not (match := _REFERENCE.fullmatch(reference)):
        return None
    name, alias, version = match.groups()
    if version:
        return connection.execute(_NUMBERED, {"name": name, "version": int(version)}).first()
    return connection.execute(_ALIASED, {"name": name, "alias": alias or CHAMPION}).first()


def _rows(connection: Connection, name: str | None = None) -> Sequence[_Row]:
    query = _BRIEF.order_by(versions.c.name, versions.c.version)
    return connection.execute(query.where(versions.c.name == name) if name else query).all()


def _history(connection: Connection, name: str, alias: str | None = None) -> list[_Row]:
    query = alias_changes.select().where(alias_changes.c.name == name).order_by(alias_changes.c.id)
    return [row for row in connection.execute(query) if alias in (None, row.alias)]


def _record(
    connection: Connection, name: str, alias: str, version: int, action: str, by: str
) -> None:
    connection.execute(
        alias_changes.insert().values(
            name=name, alias=alias, version=version, action=action, by=by, at=time.time()
        )
    )
