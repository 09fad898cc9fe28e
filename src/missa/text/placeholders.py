"""Masked text: values out, placeholders in, and back again.

Typed braces are doubled, so nothing that a person writes can be taken for a placeholder.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

_MARK = re.compile(r"\{\{|\}\}|\{(\w+)\}")


def escape(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def mask(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    """Put a placeholder in the place of each (start, end, name). Of two that overlap, the first stays."""
    parts, done = [], 0
    for start, end, name in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= done:
            parts += [escape(text[done:start]), f"{{{name}}}"]
            done = end
    return "".join(parts) + escape(text[done:])


def pieces(masked: str) -> Iterator[tuple[str, str | None]]:
    """Split into (plain text, the placeholder after it); the last has none."""
    plain, done = "", 0
    for mark in _MARK.finditer(masked):
        plain += masked[done : mark.start()]
        done = mark.end()
        if mark[1]:
            yield plain, mark[1]
            plain = ""
        else:
            plain += mark[0][0]
    yield plain + masked[done:], None


def names(masked: str) -> list[str]:
    return [name for name in _MARK.findall(masked) if name]


def fill(masked: str, values: Mapping[str, str]) -> str:
    return "".join(plain + (values[name] if name else "") for plain, name in pieces(masked))


def without_placeholders(masked: str) -> str:
    return " ".join(plain for plain, _ in pieces(masked))
