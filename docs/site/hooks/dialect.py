"""The pages are written in GitHub's Markdown. This mends what Python-Markdown would read differently."""

from __future__ import annotations

import re
from collections.abc import Callable

FENCE = re.compile(r"^ *(?P<fence>`{3,})(?P<language>[^`\n]*)\n(?P<code>.*?)^ *(?P=fence)$", re.MULTILINE | re.DOTALL)
CODE = re.compile(rf"{FENCE.pattern}|(?P<ticks>`+)(?:(?!\n\n).)+?(?P=ticks)", FENCE.flags)
ITEM = re.compile(r" *(?:[-*+]|\d{1,2}\.) +(?=\S)")


def outside_code(text: str, change: Callable[[str], str]) -> str:
    """Applies `change` to the text while its blocks and spans of code are hidden."""
    hidden: list[str] = []

    def hide(code: re.Match[str]) -> str:
        hidden.append(code[0])
        return f"\0{len(hidden) - 1}\0"

    return re.sub(r"\0(\d+)\0", lambda mark: hidden[int(mark[1])], change(CODE.sub(hide, text)))


def mend_html(prose: str) -> str:
    # A comment at the start of a line would end the paragraph that it is in.
    prose = re.sub(r"^ *<!--(?:(?!-->).)*-->\n|<!--.*?-->", "", prose, flags=re.MULTILINE | re.DOTALL)
    return prose.replace("<details>", "<details markdown>")


def mend_lists(text: str) -> str:
    """Indents each level of a list by four spaces, and sets a list off from the paragraph before it."""
    lines: list[str] = []
    columns: list[int] = []  # where the text of each open item starts
    fence = ""
    for line in text.split("\n"):
        words = line.lstrip(" ")
        indent = len(line) - len(words)
        item = None if fence else ITEM.match(line)
        follows_text = bool(lines and lines[-1].strip())
        if item and follows_text and not columns:
            if words[0].isdigit() and not words.startswith("1."):
                item = None
            else:
                lines.append("")
        if words and not fence and (item or not follows_text):
            columns = [column for column in columns if column <= indent]
        lines.append("    " * len(columns) + line[min(indent, columns[-1]) :] if columns and words else line)
        if item:
            columns.append(item.end())
        if fence:
            fence = "" if words == fence else fence
        elif opening := re.fullmatch(r"(`{3,})[^`]*", words):
            fence = opening[1]
    return "\n".join(lines)


def mend_tables(text: str) -> str:
    """GitHub wants a bar escaped even in a cell's code, where Python-Markdown would show the backslash."""

    def mend_row(row: re.Match[str]) -> str:
        return re.sub(r"`[^`]*`", lambda code: code[0].replace(r"\|", "|"), row[0])

    return re.sub(r"^\|.*\|$", mend_row, text, flags=re.MULTILINE)


def from_github(text: str) -> str:
    return mend_tables(mend_lists(outside_code(text, mend_html)))
