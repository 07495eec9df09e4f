"""Runs clang-tidy on all C++ and CUDA code.

Nearly all of its time goes into system headers, so files are checked in batches that read those once: the build's own
unity files for the grader, and generated ones, with a namespace for each file, for whatever stands alone.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SCRATCH = ROOT / "build/tidy"
# Files whose mistake is that they do not compile.
BROKEN = re.compile(r"// expect: compile-error")
HEAVY = re.compile(r"#include <(thrust|cub|cuda|cooperative_groups)[/.]")


def tracked(*patterns: str) -> list[Path]:
    return [ROOT / name for name in subprocess.check_output(["git", "ls-files", *patterns], text=True).splitlines()]


def batch(name: str, files: list[Path]) -> Path:
    """Writes one file that includes them all, with their headers first."""
    headers: list[str] = []
    parts = []
    for number, file in enumerate(files):
        text = file.read_text()
        headers += re.findall(r"^#include <.*>", text, re.MULTILINE)
        headers += [f'#include "{file.parent / own}"' for own in re.findall(r'^#include "(.*)"', text, re.MULTILINE)]
        renamed = ["solve", "main", "pmpp_define"]
        defined = re.findall(r"^#define (\w+)", text, re.MULTILINE)
        parts += [f"#define {word} {word}_{number}" for word in renamed]
        parts += [f"namespace file_{number} {{", f'#include "{file}"', "}"]
        parts += [f"#undef {word}" for word in renamed + defined]
    path = SCRATCH / name
    path.write_text("\n".join(["// NOLINTBEGIN", *dict.fromkeys(headers), *parts, "// NOLINTEND", ""]))
    return path


def cuda_options() -> list[str]:
    toolkit = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve().parents[1]
    # Clang's CUDA headers still include two files that the toolkit no longer has.
    for missing in ("texture_fetch_functions.h", "curand_mtgp32_kernel.h"):
        (SCRATCH / missing).touch()
    options = ["-x", "cuda", "-std=c++17", f"--cuda-path={toolkit}", "--cuda-gpu-arch=sm_80", "--cuda-host-only", "-w"]
    return [*options, "-nocudalib", "-isystem", f"{toolkit}/include/cccl", "-isystem", str(SCRATCH)]


def cuda_jobs() -> list[list[str]]:
    files = [file for file in tracked("*.cu") if not BROKEN.search(file.read_text())]
    # The headers that a file has of its own may clash with another's.
    alone = [file for file in files if '#include "' in file.read_text()]
    heavy = [file for file in files if file not in alone and HEAVY.search(file.read_text())]
    light = [file for file in files if file not in alone + heavy]
    options = cuda_options()
    return [[str(file), "--", *options] for file in [batch("heavy.cu", heavy), batch("light.cu", light), *alone]]


def cpp_jobs() -> list[list[str]]:
    exercises = tracked(":(glob)grader/exercises/*.cpp")
    units = [Path(entry["file"]) for entry in json.loads((ROOT / "build/compile_commands.json").read_text())]
    built = {Path(name) for unit in units for name in re.findall(r'^#include "(/.*)"', unit.read_text(), re.MULTILINE)}
    units = [unit for unit in dict.fromkeys(units) if unit not in exercises and "/exercise_" not in str(unit)]
    rest = [file for file in tracked("*.cpp") if file not in {*built, *units, *exercises}]
    plain = [
        "--",
        "-std=c++20",
        f"-I{ROOT}/grader",
        f"-I{ROOT}/grader/exercises/include",
        "-isystem/usr/local/cuda/include",
    ]
    jobs = [["-p", "build", "--extra-arg=-w", "--extra-arg=-Qunused-arguments", str(unit)] for unit in units]
    return jobs + [[str(file), *plain] for file in [batch("exercises.cpp", exercises), *rest]]


def tidy(arguments: list[str]) -> bool:
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT}/.clang-tidy", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout, done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    os.chdir(ROOT)
    SCRATCH.mkdir(parents=True, exist_ok=True)
    jobs = [job for job in cpp_jobs() + cuda_jobs() if all(word in " ".join(job) for word in sys.argv[1:])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(tidy, jobs))) else 1


if __name__ == "__main__":
    sys.exit(main())
