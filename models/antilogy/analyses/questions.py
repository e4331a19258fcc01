"""Several columns of one table are several questions. Each is analysed by itself."""

from collections.abc import Sequence

from antilogy.core.errors import InvalidInputError
from antilogy.core.records import Fields


def options_of_each(options: Fields, questions: Sequence[str]) -> list[Fields]:
    """`context` may be a list, with one for each question. No `questions` stands for one."""
    count, contexts = len(questions) or 1, options.get("context")
    if not isinstance(contexts, list):
        return [options] * count
    if len(contexts) not in (1, count):
        asked = f"{count} questions" if questions else "one question"
        raise InvalidInputError(
            f"There are {len(contexts)} contexts for {asked}. Give one, or one for each question."
        )
    return [options | {"context": contexts[index % len(contexts)]} for index in range(count)]


def combined(summaries: Sequence[Fields], questions: Sequence[str]) -> Fields:
    """One question's summary stands alone. Several are listed, and their warnings gathered."""
    if not questions:
        return summaries[0]
    warnings = dict.fromkeys(text for summary in summaries for text in summary["warnings"])
    pairs = zip(questions, summaries, strict=True)
    named = [{"column": question, **summary} for question, summary in pairs]
    return {"warnings": list(warnings), "questions": named}
