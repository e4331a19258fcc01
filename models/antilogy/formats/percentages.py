"""Shares in words. A half is rounded up, as the page and a spreadsheet round it."""

from decimal import ROUND_HALF_UP, Decimal


def percent(share: float, digits: int = 0) -> str:
    """Python's own format would round 62.5 to the even 62."""
    return f"{Decimal(f'{100 * share:.9f}').quantize(Decimal(10) ** -digits, ROUND_HALF_UP)}%"


def share_of(count: int, total: int) -> str:
    """Rounding never turns a few into none, or most into all."""
    share = percent(count / max(total, 1))
    return {"0%": "<1%", "100%": ">99%"}.get(share, share) if 0 < count < total else share
