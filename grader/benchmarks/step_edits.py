"""The steps from a reference solution to its tuned one, as edits that take each idea out of the tuned one again.

A step's program is the tuned solution without the ideas of all later steps. So the last is the tuned solution itself,
and the first holds every idea that no short edit can take out. This needs neither PyTorch nor a GPU.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path

from measure import ROOT

SOLUTIONS = ROOT / "solutions"
REFERENCE = "reference"


@dataclass(frozen=True)
class Edit:
    old: str  # must occur exactly once
    new: str
    file: str = ""  # from the chapter's folder, if it is not the tuned solution's own


@dataclass(frozen=True)
class Route:
    chapter: str
    case: str  # the benchmark case that the steps are timed at
    edits: dict[str, list[Edit]]  # that undo each step after the reference, in the order of the lesson's rows

    @property
    def steps(self) -> list[str]:
        return [REFERENCE, *self.edits]


def never(statement: str, file: str = "") -> Edit:
    """Switches off the statement that starts so."""
    return Edit(statement, f"if (false) {statement}", file)


SCAN_TILES = [Edit("int PACKS = 8;", "int PACKS = 4;")]
SCAN_PREFETCH = [Edit("if (later < n / TILE)", "if (false)")]

ROUTES = {
    "compact": Route(
        "07-scan",
        "n=134217728,keep=50",
        {
            "look-back": [],
            "large tiles": SCAN_TILES,
            "whole lines": [Edit("int i = lane - start % WARP;", "int i = lane;")],
            "prefetch": SCAN_PREFETCH,
        },
    ),
    "segmented_scan": Route(
        "07-scan",
        "n=134217728,mixed",
        {"look-back": [], "large tiles": SCAN_TILES, "prefetch": SCAN_PREFETCH},
    ),
    "sort_pairs": Route(
        "08-sorting",
        "n=33554432",
        {
            "look-back": [],
            "large tiles": [Edit("Tiling<384, 24, 2>", "Tiling<512, 8, 2>")],
            "atomics": [
                Edit("size, size < T::TILE);", "size, true);", "sort_pairs_pass.cuh"),
                never("shared.origins[place] =", "sort_pairs_pass.cuh"),
                never("out_of_order +=", "sort_pairs_pass.cuh"),
            ],
            "side by side": [
                Edit("radix::Together odd, even;", "radix::Apart<unsigned> odd, even;"),
                Edit(
                    "&odd.pairs, n * sizeof(uint2), 0)", "&odd.keys, n * sizeof(uint2), 0), odd.values = odd.keys + n"
                ),
                Edit(
                    "&even.pairs, n * sizeof(uint2), 0)",
                    "&even.keys, n * sizeof(uint2), 0), even.values = even.keys + n",
                ),
                Edit("cudaFreeAsync(odd.pairs", "cudaFreeAsync(odd.keys"),
                Edit("cudaFreeAsync(even.pairs", "cudaFreeAsync(even.keys"),
            ],
        },
    ),
    "top_k": Route(
        "08-sorting",
        "rows=1024,cols=131072,k=50",
        {
            "maxima": [],
            "wide loads": [Edit("? take_maxima<true>", "? take_maxima<false>")],
            "batches": [Edit("int BATCH = 4;", "int BATCH = 1;")],
        },
    ),
    "spmv_csr": Route(
        "15-sparse",
        "rows=8000000,cols=8000000,mean=7,stencil",  # With random columns, the reads of x hide every step.
        {
            "merge path": [],
            "large tiles": [Edit("int ITEMS = 8;", "int ITEMS = 4;")],
            "plain stores": [
                Edit("if (r == 0 || r == ended)", "if (true)"),
                Edit("if (row < rows && row_start[row] + row > item - TILE)", "if (false)"),
                Edit("int* first_rows;", "cudaMemsetAsync(y, 0, rows * sizeof(float));\n  int* first_rows;"),
            ],
        },
    ),
    "cross_entropy": Route(
        "19-training",
        "rows=2048,cols=131072",
        {
            "slices": [],
            # With 8 narrow packs, a small GPU might lack room for all the slices of a row, and would wait for ever.
            "wide loads": [Edit("WIDE = FULL_PACK<Bf16>;", "WIDE = 2;"), Edit("int HELD = 8;", "int HELD = 16;")],
            "prefetch": [never("prefetch_range(")],
        },
    ),
    "layernorm_backward": Route(
        "19-training",
        "rows=65536,cols=768",
        {
            "held rows": [],
            "wide loads": [Edit("with_pack_width<FULL_PACK<float>>", "with_pack_width<1>")],
            "resident blocks": [
                Edit("std::min(pieces(job.rows, block.y), std::max(resident / strips, 1))", "pieces(job.rows, 32)")
            ],
        },
    ),
    "attention": Route(
        "20-attention",
        "heads=32,tokens=4096,dim=64",
        {
            "registers": [],
            "old maximum": [Edit("bool raised = first;", "bool raised = true;", "../common/tile_softmax.cuh")],
            "wgmma": [Edit("gpu_attribute(cudaDevAttrComputeCapabilityMajor) != 9", "true")],
            "turns": [
                never('asm volatile("bar.sync', "attention_hopper.cuh"),
                never('asm volatile("bar.arrive', "attention_hopper.cuh"),
            ],
        },
    ),
    "decode": Route(
        "20-attention",
        "batch=1,heads=32,kv_heads=8,capacity=32768,dim=128,full",
        {
            "mma": [],
            "shared rows": [
                Edit("sets = pieces(group, SIDE)", "sets = group"),
                Edit("cache * group + blockIdx.x * SIDE", "cache * group + blockIdx.x"),
                Edit("heads = min(SIDE, group - int(blockIdx.x) * SIDE)", "heads = 1"),
            ],
            "early start": [Edit("gpu_attribute(cudaDevAttrComputeCapabilityMajor) >= 9", "false")],
        },
    ),
    "int4_matvec": Route(
        "20-attention",
        "rows=28672,cols=8192",
        {
            "mma": [],
            "no conversions": [
                Edit(
                    "__hsub2(raised, offset)",
                    "half2(__int2half_rn(int(word >> 4 * i & 15) - 8),"
                    " __int2half_rn(int(word >> 4 * i + 16 & 15) - 8))",
                )
            ],
            "lop3": [Edit('asm("lop3', 'pair = (word >> i / 2 * 8 & mask) | base;\n  if (false) asm("lop3')],
        },
    ),
}


def write_step(exercise: str, step: str, folder: Path) -> Path:
    """Makes `folder` a copy of the solutions that holds this step, and returns the file to compile."""
    route = ROUTES[exercise]
    for part in ("common", route.chapter):
        shutil.copytree(SOLUTIONS / part, folder / part)
    if step == REFERENCE:
        return folder / route.chapter / f"{exercise}.cu"

    source = folder / route.chapter / f"{exercise}.tuned.cu"
    for later in route.steps[route.steps.index(step) + 1 :]:
        for edit in route.edits[later]:
            file = source.parent / (edit.file or source.name)
            text = file.read_text(encoding="utf-8")
            if (count := text.count(edit.old)) != 1:
                raise ValueError(f"step_edits.py expects `{edit.old}` once in {file.name}, and finds it {count} times")
            file.write_text(text.replace(edit.old, edit.new), encoding="utf-8")
    return source
