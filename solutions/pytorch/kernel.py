"""Calls a CUDA file's `solve` from Python, on PyTorch's tensors.

nvcc builds the file into a shared library, ctypes loads that, and a tensor's
`data_ptr()` is the device pointer that `solve` takes. Run this file to see it work.
"""

import ctypes
import subprocess
import tempfile
from pathlib import Path
from typing import TypeAlias

import torch

SOLUTIONS = Path(__file__).resolve().parent.parent
LIBRARY_OF_HEADER = {"cublas_v2.h": "-lcublas", "cudnn.h": "-lcudnn", "cusparse.h": "-lcusparse"}

Argument: TypeAlias = torch.Tensor | int | float | bool | None


class BuildError(Exception):
    """Holds what nvcc said."""


def build(source: Path, library: Path) -> Path:
    """Compiles `source` for the GPU that is present, and returns `library`."""
    major, minor = torch.cuda.get_device_capability()
    # The "a" unlocks the instructions that only Hopper has.
    target = "90a" if (major, minor) == (9, 0) else f"{major}{minor}"
    command = ["nvcc", "-std=c++17", "-O3", "-shared", "-Xcompiler=-fPIC"]
    command += [f"-gencode=arch=compute_{target},code=sm_{target}"]
    command += [str(source), "-o", str(library)]
    text = source.read_text(encoding="utf-8")
    command += [flag for header, flag in LIBRARY_OF_HEADER.items() if header in text]
    nvcc = subprocess.run(command, capture_output=True, text=True, check=False)
    if nvcc.returncode != 0:
        raise BuildError(nvcc.stderr.strip())
    return library


def to_c(argument: Argument) -> object:
    """A library does not record its parameters' types, so Python's types decide."""
    if isinstance(argument, torch.Tensor):
        if not ((argument.is_cuda or argument.is_pinned()) and argument.is_contiguous()):
            raise ValueError("solve takes contiguous tensors on the GPU, or in pinned memory")
        if argument.data_ptr() % 16 != 0:
            raise ValueError("this slice is not aligned for wide loads: clone it")
        return ctypes.c_void_p(argument.data_ptr())
    if argument is None:
        return ctypes.c_void_p()
    if isinstance(argument, bool):  # before int, since a bool is one
        return ctypes.c_bool(argument)
    if isinstance(argument, int):
        return ctypes.c_int(argument)
    return ctypes.c_float(argument)


class Kernel:
    """The `solve` of one library.

    It launches on the default stream. So does PyTorch unless told otherwise, and then
    each sees the other's results without any synchronisation.
    """

    def __init__(self, library: Path) -> None:
        self._solve = ctypes.CDLL(str(library)).solve
        self._solve.restype = None

    def __call__(self, *arguments: Argument) -> None:
        self._solve(*map(to_c, arguments))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = SOLUTIONS / "06-reduction/row_sum.cu"
        row_sum = Kernel(build(source, Path(folder, "row_sum.so")))
    rows, cols = 3, 1000
    x = torch.randn(rows, cols, device="cuda")
    out = torch.empty(rows, device="cuda")
    row_sum(x, out, rows, cols)
    print("solve:  ", out.tolist())
    print("PyTorch:", x.sum(dim=1).tolist())


if __name__ == "__main__":
    main()
