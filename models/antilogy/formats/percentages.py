"""Shares in words. A half is rounded up, as the page and a spreadsheet round it."""

import math
from decimal import ROUND_HALF_UP, Decimal


def percent(share: float, digits: int = 0) -> str:
    """Python's own format would round 62.5 to the even 62."""
    return f"{Decimal(f'{100 * share:.9f}').quantize(Decimal(10) ** -digits, ROUND_HALF_UP)}%"


def share_of(count: float, total: int = 1) -> str:
    """Rounding never turns a few into none, or most into all."""
    share = percent(count / max(total, 1))
    return {"0%": "<1%", "100%": ">99%"}.get(share, share) if 0 < count < total else share


def interval(low: float, high: float) -> str:
    """Rounded outwards, as in the page."""
    return f"{math.floor(round(100 * low, 9))}–{math.ceil(round(100 * high, 9))}%"
