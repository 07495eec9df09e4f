"""The ragged exercises are operations of Awkward Array."""

from typing import Any

import awkward as ak  # type: ignore[import-untyped, unused-ignore]
from torch import Tensor

LIBRARY = f"Awkward Array {ak.__version__}"


def index64(values: Tensor) -> Any:
    return ak.index.Index64(values.long().numpy())


def ragged_pad(offsets: Tensor, target: int) -> dict[str, Any]:
    # Records with no fields take no memory, however far the offsets reach.
    content = ak.contents.RecordArray([], [], length=int(offsets[-1]))
    padded = ak.pad_none(ak.contents.ListOffsetArray(index64(offsets), content), target, axis=1, highlevel=False)
    return {"padded_offsets": padded.offsets.data, "index": padded.content.index.data}


def union_index(tags: Tensor, kinds: int) -> dict[str, Any]:
    bytes_ = tags.numpy()
    index = ak.contents.UnionArray.regular_index(ak.index.Index8(bytes_), backend=ak.to_layout(bytes_).backend)
    return {"index": index.data, "counts": [ak.count_nonzero(bytes_ == kind) for kind in range(kinds)]}


def subrange_equal(values: Tensor, starts: Tensor, stops: Tensor) -> dict[str, Any]:
    lists = ak.contents.ListArray(index64(starts), index64(stops), ak.contents.NumpyArray(values.numpy()))
    a, b = ak.unzip(ak.combinations(lists, 2, axis=0))
    comparable = ak.num(a) == ak.num(b)
    return {"any_equal": ak.any(ak.all(a[comparable] == b[comparable], axis=1))}
