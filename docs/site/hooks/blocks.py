"""Blocks that need more than a highlighter: formulas, and what the grader prints."""

from __future__ import annotations

import html
import re

from dialect import FENCE
from latex2mathml.converter import convert

# The colours that the grader has in a terminal.
STYLES = [
    (r"^\$ (?:.*\\\n)*.*", "command"),
    (r"\bFAIL\b|^(?!again|pmpp|unsupported)[a-z-]+:(?= \S)", "bad"),
    (r"\bPASS\b|(?<=^  )met\b", "good"),
    (r"\bUNSUPPORTED\b|^unsupported:|^[a-z-]+ \(warning\):|(?<=^  )missed\b", "doubtful"),
    (r"^ +\d* \||^again:.*", "dim"),
]
STYLED = re.compile("|".join(f"(?P<{name}>{pattern})" for pattern, name in STYLES), re.MULTILINE)
VERDICT = re.compile(r"^\w+  (PASS|FAIL|UNSUPPORTED)\b|^pmpp: \d+ launch", re.MULTILINE)


def terminal(text: str) -> str:
    styled = STYLED.sub(lambda part: f'<span class="{part.lastgroup}">{part[0]}</span>', html.escape(text, quote=False))
    return f'<pre class="terminal no-copy"><code>{styled}</code></pre>'


def special_block(block: re.Match[str]) -> str:
    if block[0].startswith(" "):
        return block[0]
    if block["language"] == "math":
        # Browsers draw MathML themselves, so a formula needs no script or font from the web.
        return f'<div class="formula">{convert(block["code"].strip(), display="block")}</div>'
    if block["language"] in ("", "console", "text") and VERDICT.search(block["code"]):
        return terminal(block["code"])
    return block[0]


def with_special_blocks(text: str) -> str:
    return FENCE.sub(special_block, text)
