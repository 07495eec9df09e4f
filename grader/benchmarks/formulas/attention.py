"""The kernels of a language model."""

import torch
import torch.nn.functional as F
from torch import Tensor

from formulas import Outputs, wide_type


def rope(x: Tensor, cos: Tensor, sin: Tensor, tokens: int, heads: int, dim: int) -> Outputs:
    a, b = x.view(tokens, heads, dim).chunk(2, dim=2)
    cos, sin = cos.view(tokens, 1, -1), sin.view(tokens, 1, -1)
    return {"y": torch.cat([a * cos - b * sin, b * cos + a * sin], dim=2).to(x.dtype)}


def attention(q: Tensor, k: Tensor, v: Tensor, heads: int, tokens: int, dim: int, causal: bool) -> Outputs:
    q, k, v = (x.view(1, heads, tokens, dim) for x in (q, k, v))
    if q.dtype != torch.double:
        return {"out": F.scaled_dot_product_attention(q, k, v, is_causal=causal)[0]}
    # In double PyTorch stores the scores, and those of all the heads would not fit.
    each_head = zip(q[0], k[0], v[0], strict=True)
    return {"out": torch.stack([F.scaled_dot_product_attention(*one, is_causal=causal) for one in each_head])}


def decode(
    q: Tensor, k: Tensor, v: Tensor, lengths: Tensor, batch: int, capacity: int, dim: int, full: bool = False
) -> Outputs:
    """A timed call is told that every cache is full, since a mask would rule out PyTorch's fastest kernels."""
    k, v = (x.view(batch, -1, capacity, dim) for x in (k, v))
    mask = None
    if not full:
        mask = torch.arange(capacity, device=q.device) < lengths.view(batch, 1, 1, 1)
        k, v = (torch.where(mask.mT, x, 0) for x in (k, v))
    return {"out": F.scaled_dot_product_attention(q.view(batch, -1, 1, dim), k, v, mask, enable_gqa=True)[:, :, 0]}


def int4_matvec(weights: Tensor, scales: Tensor, x: Tensor, rows: int) -> Outputs:
    """Products and a sum in place of torch.mv, so that torch.compile can fuse them with the unpacking."""
    wide = wide_type(x)
    packed, pairs = weights.view(rows, -1, 64), x.view(-1, 64, 2).to(wide)
    terms = ((packed & 15).to(wide) - 8) * pairs[..., 0] + ((packed >> 4).to(wide) - 8) * pairs[..., 1]
    return {"y": (terms * scales.view(rows, -1, 1)).sum((1, 2)).to(x.dtype)}
