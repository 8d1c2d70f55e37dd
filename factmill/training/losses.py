"""The losses of Ma (2024), whose equations are cited. Each gives one value for each pair.

`logits` is [pairs, 1 + relations], with the threshold's first. `targets` is [pairs, relations].
"""

import torch
from torch import Tensor
from torch.nn import functional

EPSILON = 1e-30


def binary_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy on each margin, summed over relations. Targets may be soft."""
    margins = logits[:, 1:] - logits[:, :1]
    return functional.binary_cross_entropy_with_logits(margins, targets, reduction="none").sum(-1)


def adaptive_threshold_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Rank true relations above the threshold, and the threshold above the others (eq. 3.9)."""
    true = functional.pad(targets > 0.5, (1, 0))
    false = functional.pad(targets <= 0.5, (1, 0))
    among_true = logits.masked_fill(false, -torch.inf).logsumexp(-1, keepdim=True)
    among_false = logits.masked_fill(true, -torch.inf).logsumexp(-1)
    return ((among_true - logits) * true).sum(-1) + among_false - logits[:, 0]


def evidence_loss(importance: Tensor, target: Tensor) -> Tensor:
    """KL(target ‖ importance), over sentences (eq. 4.4) or tokens (eq. 4.6)."""
    return functional.kl_div((importance + EPSILON).log(), target, reduction="none").sum(-1)


def distillation_loss(logits: Tensor, teacher_logits: Tensor, temperature: float = 0) -> Tensor:
    """Mean squared error (eq. 3.15), or cross-entropy on margins that a temperature softens."""
    if not temperature:
        return (logits - teacher_logits).square().mean(-1)
    softened = ((teacher_logits[:, 1:] - teacher_logits[:, :1]) / temperature).sigmoid()
    return temperature * binary_loss(logits / temperature, softened)


RELATION_LOSSES = {"binary": binary_loss, "adaptive": adaptive_threshold_loss}
