"""Rewrites a CUDA file as someone would who copies it: other names, order, spelling and constants, and dead code."""

import random
import re

TYPES = r"(?:int|float|double|bool|unsigned|half|size_t|long|auto|void|dim3|u?int\d+_t|char)"
RESERVED = {"solve", "int", "long", "char", "const", "x", "y", "z", "w", "__restrict__", "operator"}
UNUSED_KERNEL = """
__global__ void fill_with_ramp(float* target, int count, float slope) {
  for (int at = threadIdx.x; at < count; at += 64) {
    float height = slope * at;
    if (height > 100.0f) height = 100.0f - height / 3.0f;
    target[at] = height * height + 1.0f;
  }
}
"""
DEAD_STATEMENTS = [
    "int spare{0} = {0} * 3 + 1; spare{0} ^= 5;",
    "if (sizeof(int) == 3) {{ float idle{0} = 1; idle{0} /= {0}; }}",
]
DECLARATION = re.compile(rf"^( +)(?:const |constexpr |__shared__ )*{TYPES}\*? \w+[^(){{}}]*;$")


def without_comments(text: str) -> str:
    return re.sub(r" *//.*|/\*[\s\S]*?\*/", "", text)


def renamed(text: str, chance: random.Random) -> str:
    declared = set(re.findall(rf"\b{TYPES}[ *&]+(?:const |__restrict__ )*([A-Za-z_]\w*)", text)) - RESERVED
    members = set(re.findall(r"(?:\.|::|->)(\w+)", text)) | set(
        re.findall(r"\w+", "".join(re.findall(r"#include.*", text)))
    )
    names = {name: f"v{chance.randrange(10**6)}" for name in sorted(declared - members) if not name.startswith("__")}
    return re.sub(r'"[^"\n]*"|\b[A-Za-z_]\w*', lambda word: names.get(word.group(), word.group()), text)


def reordered(text: str) -> str:
    """Swaps neighbouring declarations that share no name, and puts the kernels last to first."""
    lines = text.split("\n")
    at = 0
    while at + 1 < len(lines):
        one, other = DECLARATION.match(lines[at]), DECLARATION.match(lines[at + 1])
        defined = set(re.findall(r"(\w+)(?= *[=\[;,])", lines[at]))
        are_variables = all("=" in line or "__shared__" in line for line in lines[at : at + 2])
        if (
            one
            and other
            and are_variables
            and one[1] == other[1]
            and not defined & set(re.findall(r"\w+", lines[at + 1]))
        ):
            lines[at : at + 2] = lines[at + 1], lines[at]
            at += 1
        at += 1
    text = "\n".join(lines)
    kernel = re.compile(r"(?<=\n\n)__global__[\s\S]*?\n}\n")
    kernels = kernel.findall(text)
    if len(kernels) < 2 or "<<<" in text[: text.index(kernels[-1]) + len(kernels[-1])]:
        return text
    *_, last = kernel.finditer(text)
    return kernel.sub(lambda one: "\n".join(reversed(kernels)) if one.start() == last.start() else "", text)


def respelt(text: str) -> str:
    text = re.sub(r"\+\+(\w+)\)", r"\1 += 1)", text)
    text = re.sub(r"if \((\w+) < (\w+)\)", r"if (\2 > \1)", text)
    text = re.sub(r"blockIdx\.x \* (\w+(?:\.x)?) \+ threadIdx\.x;", r"threadIdx.x + \1 * blockIdx.x;", text)
    return re.sub(r"^( +)(\w+) \+= (\w+);", r"\1\2 = \2 + \3;", text, flags=re.MULTILINE)


def with_dead_code(text: str, chance: random.Random) -> str:
    """A statement that does nothing at the start of half of the blocks, and a kernel that is never launched."""

    def opened(brace: re.Match[str]) -> str:
        return brace.group() + (
            chance.choice(DEAD_STATEMENTS).format(brace.start()) + "\n" if chance.random() < 0.5 else ""
        )

    text = re.sub(r"^(?!.*(?:switch|constexpr)).*\) \{\n", opened, text, flags=re.MULTILINE)
    return text + UNUSED_KERNEL


def disguised(text: str, seed: int) -> str:
    chance = random.Random(seed)
    text = re.sub(r"(= |#define \w+ )256\b", r"\g<1>128", without_comments(text), count=1)
    return with_dead_code(renamed(respelt(reordered(text)), chance), chance)
