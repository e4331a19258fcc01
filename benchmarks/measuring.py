"""What the benchmarks of quality share."""

import json
from functools import cache

import numpy as np

from antilogy.core.settings import load_settings
from antilogy.inference.loading import LoadedModels
from antilogy.runtime.backend import finish
from antilogy.runtime.sequences import together
from antilogy.store.store import Store
from antilogy.training.evaluation.figures import bootstrap


def show(name, values, scale=100):
    """Their mean, with its 95% interval."""
    _, value, low, high = bootstrap(name, list(np.array(values, float)[:, None]), np.mean)
    value, low, high = (f"{scale * each:.{1 if scale > 1 else 2}f}" for each in (value, low, high))
    print(f"{name:<62}{value:>6}  ({low} to {high}), n={len(values)}", flush=True)


def check_rows(data, name):
    with (data / "checks" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def vectors(texts):
    """The encoder's own, for the baselines."""
    plan = together(map(_encoder().model.plan_vector, texts))
    return np.stack(finish(plan, _encoder().run(plan.sequences)))


@cache
def _encoder():
    settings = load_settings()
    with Store(settings) as store:
        registry = store.registry
        return LoadedModels(registry.artifacts.get, settings).get(registry.resolve("encoder"))
