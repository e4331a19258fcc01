"""Whether two statements clash, by the verifier and doge together.

The verifier finds nearly every contradiction, and also sees one in "The bridge opened in 2019"
beside "The tunnel opened in 2021". doge's pair head tells the two apart.
"""

VERIFIER = "verifier"
LIKELY = 0.5
LEAST_CLASH = 0.05
"""doge's probability below which the two are a look-alike. Chosen on the development halves."""


def clash(contradicts: float, by_doge: float, least: float = LEAST_CLASH) -> float:
    """The doubtful reader decides. doge's odds are scaled so that `least` becomes even."""
    odds_for, odds_against = by_doge * (1 - least), (1 - by_doge) * least
    return min(contradicts, odds_for / (odds_for + odds_against))
