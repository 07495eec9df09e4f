"""Each exercise in PyTorch. compare.py times these, and the tests' oracle takes its answers from them, in double.

A formula has the name of its exercise, in any module here. It takes those parameters of `solve` that it needs, with
arrays flat or shaped, and names its outputs. An output that may be null is a parameter too.
"""

import torch
from torch import Tensor

Outputs = dict[str, Tensor]


def wide_type(x: Tensor) -> torch.dtype:
    """Float, unless this is a run in double."""
    return torch.promote_types(x.dtype, torch.float32)
