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
    fields.pop("distillation", None)  # Its teacher would undo what the users' examples correct.
    # Set outright, since the champion may itself have come from this recipe.
    rate = 2e-4 if fields["adapter"]["rank"] else 2e-5
    fields["optimiser"] |= {"epochs": 2, "rate": rate, "head_rate": 2e-4, "batch_tokens": 500}
    fields["optimiser"].pop("most_steps", None)
    if champion.task == "doge":
        # Users' contexts may be few, or reword each other, so neutrals come from the other data.
        fields["objective"] |= {"borrowed_neutrals": 0.25, "near_neutrals": 0}
    return resolved(fields, overrides, "The schedule's recipe")
