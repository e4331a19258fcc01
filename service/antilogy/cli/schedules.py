"""The commands that manage scheduled retraining."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from antilogy.cli.options import Overrides, open_store, show_table
from antilogy.core.errors import ConflictError, needs_extra
from antilogy.core.settings import load_settings

Name = Annotated[str, Argument(help="The schedule's name.")]

_RUNS_SHOWN = 5


def add(
    name: Name,
    model: Annotated[str, Option(help="The name of the model to retrain.")],
    cron: Annotated[str, Option(help='In UTC. "0 3 * * 0" is Sundays at 03:00.')],
    promote: Annotated[bool, Option("--promote", help="Promote a candidate that passes.")] = False,
    data: Annotated[
        Path | None, Option(help="Corpora to train on too, as the trainer sees them.")
    ] = None,
    min_held_out: Annotated[int, Option(min=1, help="The fewest examples to judge on.")] = 20,
    tolerance: Annotated[float, Option(min=0, help="Points that a class may lose.")] = 3,
    overrides: Overrides = None,
) -> None:
    """Retrain a model regularly on the examples that users have sent."""
    from antilogy.store.schedules import RetrainingPlan
    from antilogy.training.retraining.recipes import retraining_recipe

    with open_store() as store:
        champion = store.registry.resolve(model)
        plan = RetrainingPlan(
            model=champion.name,
            promote=promote,
            data=data and str(data.absolute()),
            min_held_out=min_held_out,
            tolerance=tolerance,
            overrides=overrides or [],
        )
        retraining_recipe(store.registry.artifacts.get(champion.digest).manifest, plan.overrides)
        store.schedules.add(name, cron, plan)
    print(f"Added {name}. It runs while `antilogy scheduler` does.")


def list_schedules() -> None:
    """Show the schedules, and the verdicts of their latest runs."""
    with open_store() as store:
        schedules = store.schedules.all()
        runs = [
            run
            for schedule in schedules
            for run in store.schedules.runs(schedule.name, _RUNS_SHOWN)
        ]
    rows = (
        [
            s.name,
            s.plan.model,
            s.cron,
            f"{s.next_at:%F %R}",
            "promote" if s.plan.promote else "wait",
        ]
        for s in schedules
    )
    show_table(["name", "model", "cron", "next (UTC)", "if it passes"], rows)
    if runs:
        print()
        verdicts = (
            [
                r.schedule,
                f"{r.created_at:%F %R}",
                r.verdict or "open",
                r.candidate or "",
                r.reason or "",
            ]
            for r in runs
        )
        show_table(["name", "run (UTC)", "verdict", "version", "reason"], verdicts)


def remove(name: Name) -> None:
    """Remove a schedule. The versions that it made stay."""
    with open_store() as store:
        store.schedules.remove(name)
    print(f"Removed {name}.")


def run(
    name: Name,
    enqueue: Annotated[bool, Option("--enqueue", help="Leave it to `antilogy trainer`.")] = False,
) -> None:
    """Run a schedule now, here."""
    from antilogy.training.retraining import service

    with open_store() as store:
        if enqueue:
            print(f"Queued run {store.schedules.enqueue(name)}.")
            return
        with needs_extra("train", "Retraining"):
            import antilogy.training.retraining.candidate  # noqa: F401
        if (claimed := store.schedules.claim(store.schedules.enqueue(name))) is None:
            raise ConflictError("Its model is being retrained. `antilogy schedule list` will tell.")
        result = service.carry_out(store, load_settings(), claimed)
    print(f"{result.verdict}: {result.reason}")
    sys.exit(result.verdict == "failed")
