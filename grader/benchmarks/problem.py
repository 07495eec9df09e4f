"""One call of an exercise: its arguments, the formula that answers it, and what passes."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from definitions import Definition
from formulas import Outputs
from modules import modules_of
from torch import Tensor

Formula = Callable[..., Outputs]
Arguments = dict[str, Any]  # by the names of the parameters of `solve`. An output is among them only if it is null.

TYPES = {
    "float": torch.float32,
    "float2": torch.float32,
    "float4": torch.float32,
    "half": torch.half,
    "__nv_bfloat16": torch.bfloat16,
    "bool": torch.bool,
    "unsigned char": torch.uint8,
    "int8_t": torch.int8,
    "int": torch.int32,
    "unsigned": torch.uint32,
    "int64_t": torch.int64,
    "unsigned long long": torch.int64,
}


def formula_of(definition: Definition) -> Formula:
    home = next(one for one in modules_of("formulas") if callable(getattr(one, definition.name, None)))
    formula: Formula = getattr(home, definition.name)
    return formula


def needed_by(formula: Formula, definition: Definition, arguments: Arguments) -> Arguments:
    """The arguments that it takes. An output that is not null is True."""
    offered = {one.name: True for one in definition.parameters if one.is_output} | arguments
    return {name: offered[name] for name in inspect.signature(formula).parameters if name in offered}


@dataclass(frozen=True)
class Workload:
    arguments: Arguments
    operations: int  # that the plain algorithm does, or elements that it moves
    tolerance: float = 1e-5  # as a share of the largest expected value
    compiles: bool = True  # False where torch.compile would only call the same library
    row_chunks: int = 1  # for a mean over rows too large to take in double at once
    unread_bytes: int = 0  # of the inputs
    alternatives: Mapping[str, Formula] = field(default_factory=dict)  # other formulas, by name
    canonical: Callable[[Outputs], Outputs] = dict  # makes all the right answers equal, where there are several
    pinned: bool = False  # the arrays, outputs too, are in pinned host memory


@dataclass(frozen=True)
class Problem:
    definition: Definition
    workload: Workload

    @property
    def tensors(self) -> dict[str, Tensor]:
        return {name: x for name, x in self.workload.arguments.items() if isinstance(x, Tensor)}

    @property
    def formula(self) -> Formula:
        return formula_of(self.definition)

    @property
    def output_types(self) -> dict[str, torch.dtype]:
        return {one.name: TYPES[one.type] for one in self.definition.parameters if one.is_output}

    def with_tensors(self, change: Callable[[Tensor], Tensor]) -> "Problem":
        changed = self.workload.arguments | {name: change(x) for name, x in self.tensors.items()}
        return replace(self, workload=replace(self.workload, arguments=changed))

    def formula_arguments(self, formula: Formula | None = None) -> Arguments:
        return needed_by(formula or self.formula, self.definition, self.workload.arguments)

    def solve_arguments(self, outputs: Outputs) -> list[Any]:
        given = self.workload.arguments | outputs
        return [given[parameter.name] for parameter in self.definition.parameters]

    def expected(self) -> Outputs:
        """The formula's outputs, computed in double."""
        chunks = self.workload.row_chunks

        def in_double(chunk: int) -> Outputs:
            part = self.with_tensors(lambda x: x.chunk(chunks)[chunk])
            return self.formula(
                **part.with_tensors(lambda x: x.double() if x.is_floating_point() else x).formula_arguments()
            )

        parts = [in_double(chunk) for chunk in range(chunks)]
        return (
            parts[0] if chunks == 1 else {name: torch.stack([one[name] for one in parts]).mean() for name in parts[0]}
        )

    def empty_outputs(self, expected: Outputs) -> Outputs:
        place: Arguments = {"device": "cpu", "pin_memory": True} if self.workload.pinned else {}
        return {name: y.new_empty(y.shape, dtype=self.output_types[name], **place) for name, y in expected.items()}

    def copy(self) -> "Problem":
        return self.with_tensors(lambda x: x.clone().pin_memory() if self.workload.pinned else x.clone())

    def least_bytes(self, expected: Outputs) -> int:
        """What moves if each input is read once and each output written once."""
        read = sum(x.nbytes for x in self.tensors.values()) - self.workload.unread_bytes
        return int(read + sum(y.numel() * self.output_types[name].itemsize for name, y in expected.items()))

    def check(self, outputs: Outputs, expected: Outputs) -> None:
        """Raises ValueError unless the outputs are right. NaN never is."""
        outputs = self.workload.canonical(outputs)
        for name, truth in self.workload.canonical(expected).items():
            error = outputs[name].to(truth.device).double().sub(truth.double()).abs_().max().item()
            allowed = self.workload.tolerance * truth.double().abs().max().item()
            if not error <= allowed:
                raise ValueError(f"off by {error:.3g}, where {allowed:.3g} passes")


def poison(outputs: Iterable[Tensor]) -> None:
    """Sets every bit: a float becomes NaN, and an integer -1."""
    for output in outputs:
        output.view(-1).view(torch.uint8).fill_(0xFF)
