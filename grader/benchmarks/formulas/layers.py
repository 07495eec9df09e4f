"""Softmax, normalisation and losses."""

import torch
import torch.nn.functional as F
from torch import Tensor

from formulas import Outputs, wide_type


def logsumexp(x: Tensor, rows: int, cols: int) -> Outputs:
    return {"out": x.view(rows, cols).logsumexp(1)}


def log_softmax(x: Tensor, rows: int, cols: int) -> Outputs:
    return {"y": x.view(rows, cols).log_softmax(1)}


def softmax(x: Tensor, outer: int, dim: int, inner: int) -> Outputs:
    return {"y": x.view(outer, dim, inner).softmax(1)}


softmax_f16 = softmax


def l2_norm(x: Tensor, rows: int, cols: int, eps: float) -> Outputs:
    return {"y": F.normalize(x.view(rows, cols), eps=eps)}


def welford(x: Tensor, weight: Tensor, bias: Tensor, rows: int, cols: int, eps: float) -> Outputs:
    return {"y": F.layer_norm(x.view(rows, cols), [cols], weight, bias, eps)}


def groupnorm(x: Tensor, weight: Tensor, bias: Tensor, batch: int, channels: int, groups: int, eps: float) -> Outputs:
    # F.group_norm refuses groups of one element.
    return {"y": torch.group_norm(x.view(batch, channels, -1), groups, weight, bias, eps)}


def kl_div(log_q: Tensor, p: Tensor, cols: int, log_target: bool, reduction: int) -> Outputs:
    log_q, p = (x.view(-1, cols).to(wide_type(x)) for x in (log_q, p))
    terms = p.exp() * (p - log_q) if log_target else p * (p.clamp(min=1e-10).log() - log_q)
    if reduction == 0:
        return {"loss": terms}
    if reduction == 3:
        return {"loss": terms.sum(1).mean()}
    return {"loss": terms.sum() if reduction == 1 else terms.mean()}


def jsd(
    log_q: Tensor, log_p: Tensor, labels: Tensor | None, grad: bool | None, cols: int, beta: float, ignore_index: int
) -> Outputs:
    log_q, log_p = (x.view(-1, cols).to(wide_type(x)) for x in (log_q, log_p))
    if grad:
        log_q.requires_grad_()
    if beta == 0:
        terms = log_p.exp() * (log_p - log_q)
    elif beta == 1:
        terms = log_q.exp() * (log_q - log_p)
    else:
        p_share, q_share = beta * log_p.exp(), (1 - beta) * log_q.exp()
        log_m = (p_share + q_share).log()
        terms = p_share * (log_p - log_m) + q_share * (log_q - log_m)
    kept = terms.sum(1) if labels is None else terms.sum(1)[labels != ignore_index]
    loss = kept.mean() if len(kept) > 0 else kept.sum()
    return {"loss": loss.detach(), "grad": torch.autograd.grad(loss, log_q)[0]} if grad else {"loss": loss}
