"""Lists the files of a class that are much like another file. Usage: compare.py JOB PAIRS

JOB is JSON. For each exercise it has `given`, the pieces of code that everyone had, the path of the starter's
`given_ptx` if it has any, and `files`, each with its `text`, the path of its `ptx` or "", and whether it is `in_class`.

PAIRS gets a list for each exercise, the most alike first: the indices `one` and `other`, the shares `source` and
`compiled`, `identical`, and the `lines` and `other_lines` that both have. A file is listed with its closest classmate's
and its closest other file, so the list grows only as the class does.
"""

import json
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from features import Features, compiled_features, source_features

# A pair is listed if the mean of its two shares reaches this, or, with nothing compiled, that of its source alone.
LISTED_SHARE = 2 / 3
# A file with fewer features than this counts as having this many, since short files are alike by chance.
FEWEST_OF_SOURCE = 200
FEWEST_COMPILED = 30
# What over half of a class has, and at least this many, is how the thing is done. A ring of copiers is smaller.
COMMON_AMONG = 10


@dataclass
class View:
    """One kind of feature, for all the files. Each file's are the bits of a number, to intersect quickly."""

    features: list[Features]
    bits: list[int]
    fewest: int

    def share(self, one: int, other: int) -> float:
        """Of the shorter file, so that adding to a copy does not hide it."""
        shorter = min(len(self.features[one]), len(self.features[other]))
        return (self.bits[one] & self.bits[other]).bit_count() / max(shorter, self.fewest)

    def lines(self, one: int, other: int) -> list[int]:
        shared = self.features[one].keys() & self.features[other].keys()
        return sorted({line for feature in shared for line in self.features[one][feature]})


def view_of(whole: list[Features], given: set[int], in_class: list[bool], fewest: int) -> View:
    counts = Counter(
        feature for features, counted in zip(whole, in_class, strict=True) if counted for feature in features
    )
    # However many copy a published solution, it stays a copy.
    elsewhere = {feature for features, own in zip(whole, in_class, strict=True) if not own for feature in features}
    common = {feature for feature, count in counts.items() if count >= COMMON_AMONG and 2 * count > sum(in_class)}
    ignored = given | (common - elsewhere)
    kept = [{feature: lines for feature, lines in features.items() if feature not in ignored} for features in whole]
    shared = [feature for feature, count in Counter(f for features in kept for f in features).items() if count > 1]
    places = {feature: place for place, feature in enumerate(shared)}
    return View(kept, [sum(1 << places[f] for f in features if f in places) for features in kept], fewest)


def flow_in(path: str) -> Features:
    return compiled_features(Path(path).read_text(errors="replace")) if path else {}


def pairs_of(exercise: dict[str, Any]) -> list[dict[str, Any]]:
    files = exercise["files"]
    in_class = [file["in_class"] for file in files]
    given = {feature for piece in exercise["given"] for feature in source_features(piece)}
    runs = [source_features(file["text"]) for file in files]
    source = view_of(runs, given, in_class, FEWEST_OF_SOURCE)
    flows = [flow_in(file["ptx"]) for file in files]
    compiled = view_of(flows, set(flow_in(exercise.get("given_ptx", ""))), in_class, FEWEST_COMPILED)
    texts = [" ".join(file["text"].split()) for file in files]
    # Two who change next to nothing in the starter have the same text without having met.
    has_work = [len(own.keys() - given) >= FEWEST_OF_SOURCE // 4 for own in runs]

    def strength(one: int, other: int) -> float:
        """At least 1 if the pair is to be listed."""
        if has_work[one] and texts[one] == texts[other]:
            return 2
        if not flows[one] or not flows[other]:
            return source.share(one, other) / LISTED_SHARE
        return (source.share(one, other) + compiled.share(one, other)) / 2 / LISTED_SHARE

    listed: dict[tuple[int, int], float] = {}
    for one in (number for number in range(len(files)) if in_class[number]):
        for classmates in (False, True):
            others = (other for other in range(len(files)) if other != one and in_class[other] == classmates)
            best, other = max(((strength(one, other), -other) for other in others), default=(0, 0))
            if best >= 1 and (-other, one) not in listed:
                listed[one, -other] = best
    return [
        {
            "one": one,
            "other": other,
            "source": round(source.share(one, other), 3),
            "compiled": round(compiled.share(one, other), 3),
            "identical": texts[one] == texts[other],
            "lines": source.lines(one, other),
            "other_lines": source.lines(other, one),
        }
        for one, other in sorted(listed, key=lambda pair: -listed[pair])
    ]


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    Path(sys.argv[2]).write_text(json.dumps({name: pairs_of(exercise) for name, exercise in job.items()}))


if __name__ == "__main__":
    main()
