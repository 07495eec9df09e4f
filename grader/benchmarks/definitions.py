"""What the grader says of each exercise: the parameters of its `solve`, and the cases to time."""

import json
import keyword
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from measure import PMPP, ROOT

Case = dict[str, int]  # its sizes, and True for each of its bare words


@dataclass(frozen=True)
class Parameter:
    name: str  # as in the formulas, where `in` is `in_`
    type: str  # of an array's elements, or of a scalar
    is_output: bool


@dataclass(frozen=True)
class Definition:
    name: str
    chapter: str
    parameters: list[Parameter]
    benchmark_cases: list[Case]

    def solution(self, variant: str = "") -> Path:
        return ROOT / "solutions" / self.chapter / f"{self.name}{variant}.cu"


def python_name(name: str) -> str:
    return name + "_" if keyword.iskeyword(name) else name


def read_parameter(declaration: str) -> Parameter:
    *words, name = declaration.replace("*", " ").split()
    type_name = " ".join(word for word in words if word != "const")
    return Parameter(python_name(name), type_name, "*" in declaration and "const" not in words)


def read_case(name: str) -> Case:
    parts = (part.partition("=") for part in name.split(","))
    return {word: int(size) if size else True for word, _, size in parts}


def case_name(case: Case) -> str:
    return ",".join(word if size is True else f"{word}={size}" for word, size in case.items())


@cache
def definitions() -> dict[str, Definition]:
    """By name, in the order of the book."""
    try:
        listed = json.loads(subprocess.check_output([PMPP, "list", "--json"]))["exercises"]
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"Cannot ask the grader for its exercises. Build it with ./pmpp doctor: {error}") from error
    return {
        one["name"]: Definition(
            one["name"],
            one["chapter"],
            [read_parameter(declaration) for declaration in one["parameters"].split(",")],
            [read_case(name) for name in one["benchmark_cases"]],
        )
        for one in listed
    }
