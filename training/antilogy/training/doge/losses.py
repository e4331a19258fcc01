"""DoGE's losses. Embeddings are (rows, width), and need not be of unit length."""

import torch
from torch import Tensor
from torch.nn import functional

from antilogy.doge.settings import AGAINST, FOR

_EDGE = 1 - 1e-4  # arccos has no gradient at ±1.


def gamma(a: Tensor, b: Tensor, *, printed: bool = False) -> Tensor:
    """The complex distance Γ (Eq. 6), reading each vector as real and then imaginary halves.

    As printed it is the modulus of the normalised Hermitian product, which is 1 for identical and
    for opposite vectors alike. The default is the arccosine of that product's real part.
    """
    a, b = functional.normalize(a, dim=-1), functional.normalize(b, dim=-1)
    real = (a * b).sum(-1)
    if not printed:
        return real.clamp(-_EDGE, _EDGE).arccos()
    (a_real, a_imaginary), (b_real, b_imaginary) = a.chunk(2, -1), b.chunk(2, -1)
    imaginary = (a_imaginary * b_real - a_real * b_imaginary).sum(-1)
    return (real**2 + imaginary**2 + 1e-12).sqrt()


def dichotomous_loss(
    x: Tensor, y: Tensor, w: Tensor, *, temperature: float, printed: bool = False
) -> Tensor:
    """Eq. 8: the neutral `w` lies between the positive `x` and the negative `y`."""
    across = gamma(x, y, printed=printed)
    excess = torch.stack([gamma(side, w, printed=printed) - across for side in (x, y)])
    return functional.softplus(excess / temperature).sum(0).mean()


def contrastive_loss(
    x: Tensor, y: Tensor, neutrals: Tensor, others: Tensor, *, temperature: float
) -> Tensor:
    """Eq. 9: `x` and `y` are further from each other than from the batch's other neutrals.

    `others` is (rows, neutrals), and true where the neutral came with another context.
    """
    x, y, neutrals = (functional.normalize(each, dim=-1) for each in (x, y, neutrals))
    across = 1 - (x * y).sum(-1, keepdim=True)
    to_neutrals = (1 - torch.stack([x, y]) @ neutrals.T).masked_fill(~others, -torch.inf)
    logits = torch.cat([across.expand(2, -1, -1), to_neutrals], -1) / temperature
    return -logits.log_softmax(-1)[..., 0].sum(0).mean()


def side_loss(a: Tensor, b: Tensor, same: Tensor) -> Tensor:
    """What the paper leaves out: statements that agree are close, as those that clash are far."""
    agreement = (1 + functional.cosine_similarity(a, b).clamp(-_EDGE, _EDGE)) / 2
    return -torch.where(same, agreement, 1 - agreement).log().mean()


def point_loss(a: Tensor, b: Tensor, same: Tensor) -> Tensor:
    """Statements on one point have a cosine above a half, and others below it."""
    logits = (functional.cosine_similarity(a, b) - 0.5) * 8
    return functional.binary_cross_entropy_with_logits(logits, same.to(logits.dtype))


def polarity_loss(embedding: Tensor, point: Tensor, polarity: Tensor) -> Tensor:
    """Opposites turn their point a quarter of a circle each way, and so end up facing apart.

    Pairs alone do not teach this, since nothing in them says which of the two turns which way.
    """
    real, imaginary = ((half[:, 1:] * point).sum(-1) for half in embedding.chunk(2, -1))
    sine = functional.normalize(torch.stack([real, imaginary], -1), dim=-1)[:, 1]
    return (1 - polarity * sine).mean()


def verdict_loss(x_logits: Tensor, y_logits: Tensor, pair_logits: Tensor, true: Tensor) -> Tensor:
    """The likelihood of the served verdict: `doge.verdicts.verdict_shares`, with gradients."""
    x, y = x_logits.softmax(-1), y_logits.softmax(-1)
    restates, contradicts, neither = pair_logits.softmax(-1).unbind(-1)
    opposite = x[:, FOR] * y[:, AGAINST] + x[:, AGAINST] * y[:, FOR]
    same = x[:, FOR] * y[:, FOR] + x[:, AGAINST] * y[:, AGAINST]
    unrelated = neither * (1 - opposite - same)
    shares = torch.stack(
        [contradicts + neither * opposite, restates + neither * same, unrelated], 1
    )
    return functional.nll_loss((shares.clamp(min=0) + 1e-5).log(), true)


def same_point_loss(pair_logits: Tensor, same_point_logits: Tensor, true: Tensor) -> Tensor:
    """The likelihood of `doge.verdicts.same_point`, with gradients."""
    apart = pair_logits.log_softmax(-1)[:, -1] + functional.logsigmoid(-same_point_logits[:, 0])
    return -torch.where(true, (1 + 1e-5 - apart.exp()).log(), apart).mean()
