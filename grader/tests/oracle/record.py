"""Asks PyTorch and Awkward Array for the answer to every exercise, in float64.

    python record.py build/bin/pmpp_tests        rewrites answers.json, the sample that oracle_test.cpp checks
    python record.py build/bin/pmpp_tests --all  checks every required case instead, and keeps nothing

It needs torch, awkward and numpy. The grader's test binary supplies the inputs and makes the comparison.
"""

import argparse
import inspect
import json
import math
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import awkward as ak  # type: ignore[import-untyped, unused-ignore]
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

# Each function below takes those parameters of `solve` that it needs, with arrays flat, and names its outputs.
Answers = dict[str, Any]
Call = dict[str, Any]


def vectoradd(a: Tensor, b: Tensor) -> Answers:
    return {"c": a + b}


def grayscale(rgb: Tensor) -> Answers:
    return {"gray": rgb.view(-1, 3) @ torch.tensor([0.2989, 0.5870, 0.1140], dtype=torch.float64)}


def blur(in_: Tensor, height: int, width: int, radius: int) -> Answers:
    image = in_.view(1, height, width)
    return {"out": functional.avg_pool2d(image, 2 * radius + 1, stride=1, padding=radius, count_include_pad=False)}


def transpose(in_: Tensor, rows: int, cols: int) -> Answers:
    return {"out": in_.view(rows, cols).T}


def matmul(a: Tensor, b: Tensor, m: int, n: int, k: int) -> Answers:
    return {"c": a.view(m, k) @ b.view(k, n)}


def conv2d(in_: Tensor, filter_: Tensor, channels: int, height: int, width: int, k: int) -> Answers:
    return {"out": functional.conv2d(in_.view(-1, channels, height, width), filter_.view(channels, channels, k, k))}


def stencil(in_: Tensor, nz: int, ny: int, nx: int, center: float, neighbor: float) -> Answers:
    weights = torch.zeros(3, 3, 3, dtype=torch.float64)
    weights[:, 1, 1] = weights[1, :, 1] = weights[1, 1, :] = neighbor
    weights[1, 1, 1] = center
    grid = in_.view(1, nz, ny, nx)
    out = grid.clone()
    out[:, 1:-1, 1:-1, 1:-1] = functional.conv3d(grid, weights[None, None], padding=1)[:, 1:-1, 1:-1, 1:-1]
    return {"out": out}


def histogram(data: Tensor) -> Answers:
    return {"bins": torch.bincount(data.long(), minlength=256)}


def vectorsum(x: Tensor) -> Answers:
    return {"sum": x.sum()}


def row_sum(x: Tensor, rows: int) -> Answers:
    return {"out": x.view(rows, -1).sum(1)}


def row_max(x: Tensor, rows: int) -> Answers:
    return {"out": x.view(rows, -1).amax(1)}


def argmax(x: Tensor, rows: int) -> Answers:
    return {"index": x.view(rows, -1).argmax(1)}


def prefixsum(x: Tensor) -> Answers:
    return {"y": x.cumsum(0)}


def merge(a: Tensor, b: Tensor) -> Answers:
    return {"out": torch.cat([a, b]).sort().values}


def sort(x: Tensor) -> Answers:
    return {"y": x.sort().values}


def logsumexp(x: Tensor, rows: int) -> Answers:
    return {"out": x.view(rows, -1).logsumexp(1)}


def log_softmax(x: Tensor, rows: int) -> Answers:
    return {"y": x.view(rows, -1).log_softmax(1)}


def softmax(x: Tensor, outer: int, dim: int, inner: int) -> Answers:
    return {"y": x.view(outer, dim, inner).softmax(1)}


def l2_norm(x: Tensor, rows: int, eps: float) -> Answers:
    return {"y": functional.normalize(x.view(rows, -1), dim=1, eps=eps)}


def welford(x: Tensor, weight: Tensor, bias: Tensor, cols: int, eps: float) -> Answers:
    return {"y": functional.layer_norm(x.view(-1, cols), [cols], weight, bias, eps)}


def groupnorm(x: Tensor, weight: Tensor, bias: Tensor, batch: int, channels: int, groups: int, eps: float) -> Answers:
    # functional.group_norm refuses groups of one element.
    return {"y": torch.group_norm(x.view(batch, channels, -1), groups, weight, bias, eps)}


def kl_div(log_q: Tensor, p: Tensor, rows: int, log_target: bool, reduction: int) -> Answers:
    if not log_target:
        # PyTorch puts no floor under log p. Lowering log_q by what the floor would add has the same effect.
        log_q = log_q - torch.where(p > 0, p.clamp(min=1e-10).log() - p.log(), 0)
    how = ["none", "sum", "mean", "batchmean"][reduction]
    return {"loss": functional.kl_div(log_q.view(rows, -1), p.view(rows, -1), reduction=how, log_target=log_target)}


def jsd(log_q: Tensor, log_p: Tensor, labels: Tensor | None, rows: int, beta: float, ignore_index: int) -> Answers:
    def divergence(log_a: Tensor, log_b: Tensor) -> Tensor:
        return functional.kl_div(log_b, log_a, reduction="none", log_target=True).view(rows, -1).sum(1)

    log_q.requires_grad_()
    if beta == 0:
        losses = divergence(log_p, log_q)
    elif beta == 1:
        losses = divergence(log_q, log_p)
    else:
        log_m = torch.lerp(log_q.exp(), log_p.exp(), beta).log()
        losses = beta * divergence(log_p, log_m) + (1 - beta) * divergence(log_q, log_m)
    kept = losses if labels is None else losses[labels != ignore_index]
    loss = kept.sum() / max(len(kept), 1)
    return {"loss": loss.detach(), "grad": torch.autograd.grad(loss, log_q)[0]}


def index64(values: Tensor) -> Any:
    return ak.index.Index64(values.long().numpy())


def ragged_pad(offsets: Tensor, target: int) -> Answers:
    # Records with no fields take no memory, however far the offsets reach.
    content = ak.contents.RecordArray([], [], length=int(offsets[-1]))
    padded = ak.pad_none(ak.contents.ListOffsetArray(index64(offsets), content), target, axis=1, highlevel=False)
    return {"padded_offsets": padded.offsets.data, "index": padded.content.index.data}


def union_index(tags: Tensor, kinds: int) -> Answers:
    bytes_ = tags.to(torch.int8).numpy()
    index = ak.contents.UnionArray.regular_index(ak.index.Index8(bytes_), backend=ak.to_layout(bytes_).backend)
    return {"index": index.data, "counts": [ak.count_nonzero(bytes_ == kind) for kind in range(kinds)]}


def subrange_equal(values: Tensor, starts: Tensor, stops: Tensor) -> Answers:
    lists = ak.contents.ListArray(index64(starts), index64(stops), ak.contents.NumpyArray(values.numpy()))
    a, b = ak.unzip(ak.combinations(lists, 2, axis=0))
    comparable = ak.num(a) == ak.num(b)
    return {"any_equal": ak.any(ak.all(a[comparable] == b[comparable], axis=1))}


SOFTMAX_CASES = ["outer=2,dim=5,inner=3,masked", "outer=4,dim=6,inner=1,high,in_place"]

# Each exercise's function, and the cases that answers.json keeps.
EXERCISES: dict[str, tuple[Callable[..., Answers], list[str]]] = {
    "vectoradd": (vectoradd, ["n=19"]),
    "grayscale": (grayscale, ["height=3,width=5"]),
    "blur": (blur, ["height=5,width=7,radius=2", "height=4,width=3,radius=8"]),
    "transpose": (transpose, ["rows=3,cols=5"]),
    "matmul_f32": (matmul, ["m=3,n=5,k=7,signed"]),
    "conv2d": (conv2d, ["batch=2,channels=3,height=4,width=5,k=2"]),
    "stencil": (stencil, ["nz=4,ny=5,nx=3"]),
    "histogram": (histogram, ["n=50,same=40"]),
    "vectorsum": (vectorsum, ["n=19"]),
    "row_sum": (row_sum, ["rows=3,cols=7"]),
    "long_sum": (row_sum, ["rows=2,cols=19"]),
    "row_max": (row_max, ["rows=8,cols=7,awkward"]),
    "argmax": (argmax, ["rows=8,cols=7,awkward"]),
    "prefixsum": (prefixsum, ["n=67"]),
    "merge": (merge, ["m=11,n=17,awkward", "m=0,n=3"]),
    "sort": (sort, ["n=37,awkward"]),
    "logsumexp": (logsumexp, ["rows=4,cols=7,masked,empty_rows", "rows=3,cols=5,low"]),
    "log_softmax": (log_softmax, ["rows=4,cols=7,masked", "rows=3,cols=5,spike"]),
    "softmax": (softmax, SOFTMAX_CASES),
    "softmax_f16": (softmax, SOFTMAX_CASES),
    "l2_norm": (l2_norm, ["rows=4,cols=7,short"]),
    "welford": (welford, ["rows=3,cols=7,large_mean", "rows=3,cols=7,narrow"]),
    "groupnorm": (groupnorm, ["batch=2,channels=6,spatial=3,groups=2,narrow"]),
    "kl_div": (
        kl_div,
        [
            "rows=3,cols=9,reduction=0,peaked,zeros",
            "rows=3,cols=5,reduction=1",
            "rows=3,cols=5,reduction=2",
            "rows=3,cols=5,reduction=3,log_target",
        ],
    ),
    "jsd": (jsd, ["rows=4,cols=5", "rows=3,cols=5,beta_zero,ignore_zero", "rows=2,cols=5,beta_one,no_labels"]),
    "ragged_pad": (ragged_pad, ["lists=9,longest=5,target=3,sliced", "lists=5,longest=2,target=0"]),
    "union_index": (union_index, ["n=23,kinds=5"]),
    "subrange_equal": (subrange_equal, ["ranges=5,length=4,ragged,copy", "ranges=5,length=4,zeros,growing"]),
    "matmul": (matmul, ["m=16,n=32,k=16,signed"]),
}


def encode(value: float) -> float | str:
    """JSON has no infinities, so they are strings."""
    return str(value) if math.isinf(value) else value


def answer(call: Call) -> Answers:
    function = EXERCISES[call["exercise"]][0]
    given = [call["arguments"][name.rstrip("_")] for name in inspect.signature(function).parameters]
    outputs = function(*(torch.from_numpy(np.array(v, dtype=np.float64)) if isinstance(v, list) else v for v in given))
    return {
        name: [encode(value) for value in np.asarray(values).astype(np.float64).ravel().tolist()]
        for name, values in outputs.items()
        # An output appears among the arguments only when its pointer is null.
        if name not in call["arguments"]
    }


def run_test(binary: Path, variable: str, file: Path) -> None:
    command = [str(binary.resolve()), "--source-file=*oracle_test.cpp"]
    subprocess.run(command, env=os.environ | {variable: str(file)}, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path, help="the grader's test binary")
    parser.add_argument("--all", action="store_true", help="check every required case and leave answers.json alone")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "calls.json")
        sample = [{"exercise": name, "case": case} for name, (_, cases) in EXERCISES.items() for case in cases]
        scratch.write_text(json.dumps([] if options.all else sample))
        run_test(options.binary, "PMPP_ORACLE_QUESTIONS", scratch)
        calls = json.loads(scratch.read_text())

        libraries = json.dumps({"torch": torch.__version__, "awkward": ak.__version__})
        lines = ",\n".join(json.dumps(call | {"answers": answer(call)}, separators=(",", ":")) for call in calls)
        recording = scratch if options.all else Path(__file__).with_name("answers.json")
        recording.write_text(f'{{"format": 1, "libraries": {libraries}, "calls": [\n{lines}\n]}}\n')
        print(f"Recorded {len(calls)} calls with {libraries}", flush=True)
        run_test(options.binary, "PMPP_ORACLE_ANSWERS", recording)


if __name__ == "__main__":
    main()
