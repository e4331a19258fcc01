"""The routes by which a result learns from its labels, and those that edit its codebook."""

from antilogy.api.context import router
from antilogy.api.routes.reviews import Number, Reviewed
from antilogy.core.learning import (
    CodebookEntry,
    Learned,
    NewTheme,
    Offer,
    SplitRequest,
    Subthemes,
    ThemeEdit,
)

routes = router("Learning and codebooks")


@routes.post("/jobs/{id}/learn")
def learn(review: Reviewed) -> Learned:
    """Fit a classifier to the labelled rows outside the audit, and code the others again."""
    return review.learn()


@routes.delete("/jobs/{id}/learn")
def withdraw_learning(review: Reviewed) -> Learned:
    """Back to the model's answers. The labels stay."""
    return review.unlearn()


@routes.post("/jobs/{id}/themes", status_code=201)
def add_theme(theme: NewTheme, review: Reviewed) -> Offer:
    """Its `rows` gain it at once, and others by a correction or by learning."""
    return review.add_theme(theme)


@routes.put("/jobs/{id}/themes/{theme}", status_code=204)
def edit_theme(theme: Number, edit: ThemeEdit, review: Reviewed) -> None:
    """Rename, describe, merge, nest or remove a theme."""
    review.edit_theme(theme, edit)


@routes.delete("/jobs/{id}/themes/{theme}", status_code=204)
def restore_theme(theme: Number, review: Reviewed) -> None:
    """Back to its own label and rows. One that was added or split off is removed."""
    review.edit_theme(theme, None)


@routes.get("/jobs/{id}/themes/{theme}/similar")
def list_similar_rows(theme: Number, review: Reviewed) -> Offer:
    """The rows that lack a theme and most resemble it."""
    return review.similar(theme)


@routes.post("/jobs/{id}/themes/{theme}/split", status_code=201)
def split_theme(theme: Number, review: Reviewed, request: SplitRequest | None = None) -> Subthemes:
    """Divide its rows among new sub-themes."""
    return review.split_theme(theme, request or SplitRequest())


@routes.get("/jobs/{id}/codebook")
def show_codebook(review: Reviewed) -> list[CodebookEntry]:
    """The themes with their labelled rows as examples, to send as another job's `themes`."""
    return review.codebook()
