"""The recipe of a retraining run: the champion's own, made short and gentle."""

from collections.abc import Sequence
from copy import deepcopy

from antilogy.core.errors import DataError
from antilogy.runtime.manifest import Manifest
from antilogy.training.recipe import Recipe, resolved

_CHANGEABLE = ("optimiser.", "objective.", "seed=")


def retraining_recipe(champion: Manifest, overrides: Sequence[str]) -> Recipe:
    if not champion.recipe:
        raise DataError("This model was not trained by Antilogy, and so cannot be retrained.")
    for override in overrides:
        if not override.startswith(_CHANGEABLE):
            raise DataError(f"Cannot apply --set {override}. Change optimiser, objective or seed.")
    fields = deepcopy(champion.recipe)
    fields.update(fold=None, repeat_over=None)
    # Set outright, since the champion may itself have come from this recipe.
    rate = 2e-4 if fields["adapter"]["rank"] else 2e-5
    fields["optimiser"] |= {"epochs": 2, "rate": rate, "head_rate": 2e-4, "batch_tokens": 500}
    fields["optimiser"].pop("most_steps", None)
    return resolved(fields, overrides, "The schedule's recipe")
