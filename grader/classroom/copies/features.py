"""What is compared of a file: runs of its tokens, and the data flow of its compiled kernels.

Each function gives the features of a file, as hashes, with the lines that they come from.
"""

import re
from bisect import bisect_right
from collections import defaultdict

from copydetect.utils import filter_code, get_document_fingerprints

Features = dict[int, set[int]]

# In characters of the filtered code, where a name or a number is one. A short statement has about this many.
RUN_LENGTH = 16
# How many instructions back the description of an instruction goes.
FLOW_DEPTH = 3

DIRECTIVE_OR_STRING = re.compile(r'^[ \t]*#[ \t]*(?:include|pragma).*|"(?:\\.|[^"\\\n])*"', re.MULTILINE)
DEFINITION = re.compile(r"#[ \t]*define")
# What can be changed throughout without a thought: qualifiers, braces, and then numbers and types.
ORNAMENT = re.compile(r"\b(?:const|constexpr|static|inline|__restrict__|__forceinline__)\b")
VALUE = re.compile(r"\b(?:\d[\w.]*|unsigned(?: int)?|int|long(?: long)?|size_t|u?int\d+_t|auto)\b")
REGISTER = re.compile(r"%\w+(?:\.[xyz])?")
# Every kernel has these, or they only steer.
PLAIN_OPCODES = ("ld.param", "cvta", "mov", "bra", "ret")


def source_features(text: str) -> Features:
    """copydetect takes out comments, layout and names, and hashes each run of what is left."""
    plain = DEFINITION.sub("", DIRECTIVE_OR_STRING.sub("", text))
    plain = VALUE.sub("x", ORNAMENT.sub("", plain)).replace("{", " ").replace("}", " ")
    # A mark at each line's end, which survives the filter, tells where a run came from.
    filtered, _ = filter_code(plain.replace("~", "!").replace("\n", "\n~ "), "file.cu", "cuda")
    lines = filtered.replace("F", "V").replace("O", "V").split("~")
    numbers = surviving_lines(plain)
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line))
    code = "".join(lines)
    if len(code) < RUN_LENGTH:
        return {}
    _, places = get_document_fingerprints(code, RUN_LENGTH, 1)

    def line_at(place: int) -> int:
        return numbers[min(bisect_right(starts, place), len(numbers)) - 1]

    return {int(run): {line_at(at + RUN_LENGTH // 2) for at in ats} for run, ats in places.items()}


def surviving_lines(text: str) -> list[int]:
    """The numbers of the lines that do not start within a comment."""
    inside = {
        text.count("\n", 0, comment.start()) + 2 + line
        for comment in re.finditer(r"//.*|/\*[\s\S]*?\*/", text)
        for line in range(comment.group().count("\n"))
    }
    return [number for number in range(1, text.count("\n") + 2) if number not in inside]


def compiled_features(ptx: str) -> Features:
    """Each instruction is described by its opcode and by those that made its operands.

    The compiler has already dropped dead code, names and helper functions, and no order is left in this.
    """
    features: Features = defaultdict(set)
    made_by: dict[str, list[int]] = {}
    for whole in ptx.splitlines():
        statement = whole.split("//")[0].strip().lstrip("{").strip()
        if ".entry" in statement or ".func" in statement:
            made_by.clear()
        if not statement.endswith(";") or statement.startswith("."):
            continue
        opcode, _, operands = re.sub(r"^@\S+\s+", "", statement).replace("\t", " ").partition(" ")
        opcode = opcode.replace(".nc", "")
        first, rest = split_operands(operands.strip())
        has_result = not first.startswith("[")
        sources = [made_by.get(name, unmade(name)) for name in REGISTER.findall(rest if has_result else operands)]
        if opcode.startswith(PLAIN_OPCODES):
            described = sources[0] if len(sources) == 1 else [hash(opcode)] * (FLOW_DEPTH + 1)
        else:
            described = [hash(opcode)]
            described += [hash((opcode, *sorted(one[depth] for one in sources))) for depth in range(FLOW_DEPTH)]
            features[described[-1]] = set()
        for name in REGISTER.findall(first) if has_result else []:
            made_by[name] = described
    return features


def split_operands(operands: str) -> tuple[str, str]:
    """The first, which may be a list in braces, and the others."""
    end = operands.find("}") + 1 if operands.startswith("{") else (operands + ",").find(",")
    return operands[:end], operands[end:]


def unmade(register: str) -> list[int]:
    """A special register such as %tid.x, or one that is set further down."""
    return [hash(register.rstrip("0123456789"))] * (FLOW_DEPTH + 1)
