"""Runs clang-tidy on all C++ and CUDA code. Arguments pick batches by a part of their names.

Parsing the system headers takes much of its time, so files are checked in batches that read those once: one for each
target of the build, and a few, with a namespace for each file, for the files that stand alone. Version 22 is three
times as fast as 19, whose checks also walk those headers.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SCRATCH = ROOT / "build/tidy"
# The build has found the toolkit already.
TOOLKIT = Path(re.findall(r"CUDAToolkit_BIN_DIR:\w+=(.*)", (ROOT / "build/CMakeCache.txt").read_text())[0]).parent
# Clang cannot compile these. That is the mistake in the first two; the others use what it lacks of libcu++ and of
# cooperative groups.
BROKEN = {"softmax.std_max_in_kernel.cu", "vectorsum.host_function.cu", "cooperation.cu", "exchange.cu"}
# What earlier versions wrote stays as it is.
RELEASED = ":!grader/tests/released/*/*"
# What nvcc has and Clang lacks, and what a test defines before it compiles tries_the_limits.cu.
CUDA_PRELUDE = """
template <class A, class B> auto min(A a, B b) { return a < b ? a : b; }
template <class A, class B> auto max(A a, B b) { return a < b ? b : a; }
template <class T> __device__ T __ldcs(const T* from);
template <class T> __device__ T __ldca(const T* from);
#define PRIVATE_FILE ""
#define OUTSIDE_FILE ""
#define LOCAL_SOCKET ""
#define PORT 0
"""


def tracked(*patterns: str) -> list[Path]:
    command = ["git", "ls-files", *patterns, RELEASED]
    return [ROOT / name for name in subprocess.check_output(command, text=True).splitlines()]


def write_batch(name: str, lines: list[str]) -> str:
    (SCRATCH / name).write_text("\n".join(["// NOLINTBEGIN", *lines, "// NOLINTEND", ""]))
    return str(SCRATCH / name)


def renaming(words: list[str], number: int, lines: list[str]) -> list[str]:
    return [f"#define {word} {word}_{number}" for word in words] + lines + [f"#undef {word}" for word in words]


def apart(name: str, files: list[Path], renamed: list[str]) -> str:
    """Writes one file that includes each of these in a namespace of its own, with all their headers first."""
    headers: list[str] = []
    parts = []
    for number, file in enumerate(files):
        text = file.read_text()
        headers += re.findall(r"^#include <.*>", text, re.MULTILINE)
        headers += [f'#include "{file.parent / own}"' for own in re.findall(r'^#include "(.*)"', text, re.MULTILINE)]
        parts += renaming(renamed, number, [f"namespace file_{number} {{", f'#include "{file}"', "}"])
        parts += [f"#undef {word}" for word in re.findall(r"^#define (\w+)", text, re.MULTILINE)]
    return write_batch(name, [*dict.fromkeys(headers), *parts])


def cuda_jobs() -> list[list[str]]:
    # Clang's CUDA headers still include two files that the toolkit no longer has.
    for missing in ("texture_fetch_functions.h", "curand_mtgp32_kernel.h"):
        (SCRATCH / missing).touch()
    (SCRATCH / "prelude.h").write_text(CUDA_PRELUDE)
    options = ["-x", "cuda", "-std=c++17", f"--cuda-path={TOOLKIT}", "--cuda-gpu-arch=sm_80", "--cuda-host-only", "-w"]
    options += ["-nocudalib", "-fgpu-rdc", "-isystem", f"{TOOLKIT}/include/cccl"]
    options += ["-isystem", str(SCRATCH), "-include", "prelude.h"]
    # Files that share headers of their own go together, since those of different folders may clash.
    groups: dict[str, list[Path]] = {}
    for file in tracked("*.cu"):
        text = file.read_text()
        if file.is_relative_to(ROOT / "solutions") and '#include "' in text:
            group = "tuned-attention" if file.parent.name == "20-attention" else "tuned"  # It has matmul's namespaces.
        elif '#include "' in text:
            group = file.parent.name
        else:
            group = "library" if re.search(r"#include <(thrust|cub|cuda|cooperative_groups)[/.]", text) else "plain"
        if file.name not in BROKEN:
            groups.setdefault(group, []).append(file)
    return [[apart(f"{group}.cu", files, ["solve", "main"]), "--", *options] for group, files in groups.items()]


def cpp_jobs() -> list[list[str]]:
    plain = ["-std=c++20", "-w", f"-I{ROOT}/grader/exercises/include", f"-isystem{TOOLKIT}/include", f"-I{ROOT}/grader"]
    plain.append(f"-I{ROOT}/build/grader/rooms/protocol")
    exercises = tracked(":(glob)grader/exercises/*.cpp")
    targets: dict[str, list[Path]] = {}
    macros: dict[str, set[str]] = {}
    for entry in json.loads((ROOT / "build/compile_commands.json").read_text()):
        target = re.findall(r"CMakeFiles/([^/]+)\.dir/", entry["command"])[0]
        unit = Path(entry["file"])
        files = map(Path, re.findall(r'#include "(/.*)"', unit.read_text())) if "Unity" in unit.parts else [unit]
        targets.setdefault(target, []).extend(file for file in files if file not in exercises)
        macros.setdefault(target, set()).update(word for word in shlex.split(entry["command"]) if word[:2] == "-D")
    jobs = []
    for target, sources in sorted(targets.items(), key=lambda item: -len(item[1])):
        # doctest's implementation must be the first to include its header.
        sources.sort(key=lambda file: file.name != "main.cpp")
        lines = [line for n, file in enumerate(sources) for line in renaming(["OPCODES"], n, [f'#include "{file}"'])]
        if sources:
            jobs.append([write_batch(f"{target}.cpp", lines), "--", *plain, *macros[target]])
    built = {file for sources in targets.values() for file in sources}
    rest = [str(file) for file in tracked("*.cpp") if file not in built and file not in exercises]
    return jobs + [[file, "--", *plain] for file in [apart("exercises.cpp", exercises, ["pmpp_define"]), *rest]]


def tidy(arguments: list[str]) -> bool:
    command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT}/.clang-tidy", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout, done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    os.chdir(ROOT)
    SCRATCH.mkdir(parents=True, exist_ok=True)
    jobs = [job for job in cpp_jobs() + cuda_jobs() if not sys.argv[1:] or any(word in job[0] for word in sys.argv[1:])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(tidy, jobs))) else 1


if __name__ == "__main__":
    sys.exit(main())
