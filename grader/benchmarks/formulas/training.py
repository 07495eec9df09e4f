"""The kernels of training. Each gradient comes from PyTorch's own backward pass.

They ask for it with torch.func.vjp, since torch.compile can then put both passes in one graph.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from formulas import Outputs, wide_type


def im2col(in_: Tensor, channels: int, height: int, width: int, k: int) -> Outputs:
    return {"out": F.unfold(in_.view(1, channels, height, width), k)[0]}


def cross_entropy(logits: Tensor, labels: Tensor, rows: int, cols: int) -> Outputs:
    def forward(scores: Tensor) -> Tensor:
        return F.cross_entropy(scores.to(wide_type(scores)), labels.long(), reduction="none")

    loss, backward = torch.func.vjp(forward, logits.view(rows, cols))
    return {"loss": loss, "grad": backward(torch.ones_like(loss))[0]}


def layernorm_backward(x: Tensor, weight: Tensor, dy: Tensor, rows: int, cols: int, eps: float) -> Outputs:
    def forward(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        return F.layer_norm(x, [cols], weight, bias, eps)

    _, backward = torch.func.vjp(forward, x.view(rows, cols), weight, torch.zeros_like(weight))
    dx, dweight, dbias = backward(dy.view(rows, cols))
    return {"dx": dx, "dweight": dweight, "dbias": dbias}
