"""One exercise at one shape: its inputs, its PyTorch formula, and what passes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import torch
from kernel import Argument
from torch import Tensor

Outputs: TypeAlias = Tensor | tuple[Tensor, ...]


def as_tuple(outputs: Outputs) -> tuple[Tensor, ...]:
    return outputs if isinstance(outputs, tuple) else (outputs,)


@dataclass(frozen=True)
class Problem:
    """Every `solve` takes its inputs, then its outputs, then the rest."""

    inputs: Sequence[Tensor | None]
    rest: Sequence[Argument]
    formula: Callable[..., Outputs]  # from the inputs that are not None
    operations: int  # that the plain algorithm does, or elements that it moves
    output_type: torch.dtype = torch.float32
    tolerance: float = 1e-5  # as a share of the largest expected value
    compiles: bool = True  # False where torch.compile would only call the same library
    row_chunks: int = 1  # for a mean over rows too large to take in double at once
    unread_bytes: int = 0  # of the inputs
    alternatives: Mapping[str, Callable[..., Outputs]] = field(default_factory=dict)  # other formulas, by name

    @property
    def tensors(self) -> list[Tensor]:
        return [x for x in self.inputs if x is not None]

    def copy(self) -> "Problem":
        """The same inputs at other addresses."""
        return replace(self, inputs=[None if x is None else x.clone() for x in self.inputs])

    def expected(self) -> tuple[Tensor, ...]:
        """The formula's outputs, computed in double."""

        def in_double(tensors: Sequence[Tensor]) -> tuple[Tensor, ...]:
            wide = [x.double() if x.is_floating_point() else x for x in tensors]
            return as_tuple(self.formula(*wide))

        if self.row_chunks == 1:
            return in_double(self.tensors)
        chunks = zip(*(x.chunk(self.row_chunks) for x in self.tensors), strict=True)
        return (torch.cat([in_double(c)[0].reshape(1) for c in chunks]).mean(),)

    def empty_outputs(self, expected: Sequence[Tensor]) -> list[Tensor]:
        return [y.new_empty(y.shape, dtype=self.output_type) for y in expected]

    def least_bytes(self, expected: Sequence[Tensor]) -> int:
        """What moves if each input is read once and each output written once."""
        read = sum(x.nbytes for x in self.tensors) - self.unread_bytes
        return int(read + sum(y.numel() for y in expected) * self.output_type.itemsize)

    def check(self, outputs: Sequence[Tensor], expected: Sequence[Tensor]) -> None:
        """Raises ValueError unless the outputs are right. NaN never is."""
        for output, truth in zip(outputs, expected, strict=True):
            error = output.double().sub(truth.double()).abs_().max().item()
            allowed = self.tolerance * truth.double().abs().max().item()
            if not error <= allowed:
                raise ValueError(f"off by {error:.3g}, where {allowed:.3g} passes")


def poison(outputs: Sequence[Tensor]) -> None:
    """Sets every bit: a float becomes NaN, and an integer -1."""
    for output in outputs:
        output.view(-1).view(torch.uint8).fill_(0xFF)
