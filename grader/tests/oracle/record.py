"""Answers exercises with their formulas in grader/benchmarks/formulas, in float64, and with their second opinions.

    python record.py build/bin/pmpp_tests NAME CASE...  writes answers/NAME.json, which oracle_test.cpp checks
    python record.py build/bin/pmpp_tests [NAME]        records the same cases again
    python record.py build/bin/pmpp_tests [NAME] --all  checks every required case instead, and keeps nothing

It needs the packages of requirements.txt. The grader's test binary supplies the inputs and makes the comparison.
If the grader is not build/bin/pmpp, set PMPP.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[2] / "benchmarks"))

import numpy as np
import torch
from definitions import Definition, definitions, python_name
from modules import modules_of
from problem import TYPES, Arguments, Formula, formula_of, needed_by

Answers = dict[str, list[float | str]]
Call = dict[str, Any]

FORMAT = 2
KEPT = Path(__file__).with_name("answers")


def encode(value: float) -> float | str:
    """JSON has no infinities, so they are strings."""
    return str(value) if math.isinf(value) else value


def arguments_of(call: Call, definition: Definition) -> Arguments:
    """Arrays become tensors: of doubles, unless they hold whole numbers."""
    arguments = {python_name(name): value for name, value in call["arguments"].items()}
    for parameter in definition.parameters:
        if isinstance(arguments.get(parameter.name), list):
            values, dtype = (
                torch.from_numpy(np.array(arguments[parameter.name], dtype=np.float64)),
                TYPES[parameter.type],
            )
            arguments[parameter.name] = values if dtype.is_floating_point else values.to(dtype)
    return arguments


def answers_by_library(call: Call, definition: Definition) -> dict[str, Answers]:
    def ask(formula: Formula) -> Answers:
        outputs = formula(**needed_by(formula, definition, arguments_of(call, definition)))
        flat = {name: np.asarray(values).astype(np.float64).ravel() for name, values in outputs.items()}
        return {name: [encode(value) for value in values.tolist()] for name, values in flat.items()}

    opinions = {f"PyTorch {torch.__version__}": formula_of(definition)}
    for module in modules_of("second_opinions"):
        if hasattr(module, definition.name):
            opinions[module.LIBRARY] = getattr(module, definition.name)
    return {library: ask(formula) for library, formula in opinions.items()}


def kept_cases(name: str) -> list[str]:
    return [call["case"] for call in json.loads((KEPT / f"{name}.json").read_text())["calls"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path, help="the grader's test binary")
    parser.add_argument("name", nargs="?", choices=definitions(), metavar="NAME", help="an exercise; else all")
    parser.add_argument("cases", nargs="*", metavar="CASE", help="small ones, since their arrays are kept")
    parser.add_argument("--all", action="store_true", help="check every required case and leave answers/ alone")
    options = parser.parse_args()
    names = [options.name] if options.name else list(definitions())

    def run_test(variable: str, path: Path) -> None:
        command = [str(options.binary.resolve()), "--source-file=*oracle_test.cpp"]
        subprocess.run(command, env=os.environ | {variable: str(path), "PMPP_ONLY": ",".join(names)}, check=True)

    with tempfile.TemporaryDirectory() as scratch:
        questions = Path(scratch, "questions")
        questions.write_text(
            json.dumps({name: [] if options.all else options.cases or kept_cases(name) for name in names})
        )
        run_test("PMPP_ORACLE_QUESTIONS", questions)
        folder = Path(scratch) if options.all else KEPT
        for name, calls in json.loads(questions.read_text()).items():
            answered = (call | {"answers": answers_by_library(call, definitions()[name])} for call in calls)
            lines = ",\n".join(json.dumps(call, separators=(",", ":")) for call in answered)
            (folder / f"{name}.json").write_text(f'{{"format": {FORMAT}, "calls": [\n{lines}\n]}}\n')
        run_test("PMPP_ORACLE_ANSWERS", folder)


if __name__ == "__main__":
    main()
