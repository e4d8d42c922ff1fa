"""Carrot2's word and label filters: exact texts, globs and regular expressions."""

import math
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import regex

from corymb.errors import InputError, LimitError

SECONDS = 1.0
SECONDS_PER_TEXT = 50e-6  # so that a large vocabulary alone never uses up the time
MAX_PATTERN_SIZE = 20_000  # characters, once counted repeats are written out

_WILDCARDS = {"?": r"\S+ ", "*": r"(?:\S+ )*", "+": r"(?:\S+ )+"}
_WILDCARDS |= {"*?": _WILDCARDS["*"], "+?": _WILDCARDS["+"]}
_GLOB_WORD = regex.compile(r""""((?:\\.|[^"\\])*+)"|'((?:\\.|[^'\\])*+)'|\S+""")
_JAVA_ONLY = regex.compile(r"\\Q(.*?)(?:\\E|\Z)|\\k(?=<)|\(\?[a-zA-Z]*U[a-zA-Z]*[):]|\\.", regex.S)
# Recursion is no Java, and a comment could hide a repeat from the size check.
_REFUSED = regex.compile(r"\(\?(?:[R&#]|P[>&]|[+-]?\d)|\(\?[a-zA-Z-]*+(?<=x[a-zA-Z-]*).*#", regex.S)
_REPEAT = regex.compile(r"(\)\s*)?(?:\{([\d\s]{1,20})|\+)")


class Budget:
    """The processor time that one request's patterns may take, to compile and to match."""

    def __init__(self) -> None:
        self.left = SECONDS

    @contextmanager
    def spent(self) -> Iterator[None]:
        start = time.thread_time()
        try:
            if self.left <= 0:
                raise TimeoutError
            yield
        except TimeoutError:
            raise LimitError(
                f"The filters' patterns ran past their time limit of {SECONDS:g} second. "
                "Simplify them."
            ) from None
        self.left -= time.thread_time() - start


class Filter:
    def __init__(self, given: Sequence[Mapping[str, list[str]]], budget: Budget) -> None:
        self._budget = budget
        self._exact = {text for one in given for text in one.get("exact", ())}
        self._any_case: set[str] = set()
        self._globs: list[regex.Pattern[str]] = []
        self._expressions: list[regex.Pattern[str]] = []
        for one in given:
            for glob in one.get("glob", ()):
                if re.search(r"""[*+?"'\\]""", glob):
                    self._globs.append(self._compiled(_from_glob(glob), glob))
                else:
                    self._any_case.add(" ".join(glob.casefold().split()))
            self._expressions += [self._compiled(_from_java(e), e) for e in one.get("regexp", ())]

    def __bool__(self) -> bool:
        return bool(self._exact or self._any_case or self._globs or self._expressions)

    def rejects(self, text: str) -> bool:
        if text in self._exact or text.casefold() in self._any_case:
            return True
        if not (self._globs or self._expressions):
            return False
        self._budget.left += SECONDS_PER_TEXT
        words = " ".join(text.split()) + " "
        tries = [(glob.fullmatch, words) for glob in self._globs]
        tries += [(expression.search, text) for expression in self._expressions]
        with self._budget.spent():
            deadline = time.thread_time() + self._budget.left
            return any(
                match(subject, timeout=max(deadline - time.thread_time(), 1e-6))
                for match, subject in tries
            )

    def _compiled(self, pattern: str, given: str) -> "regex.Pattern[str]":
        with self._budget.spent():
            try:
                return regex.compile(pattern, regex.VERSION1, cache_pattern=False)
            except Exception as error:  # a bad pattern raises more kinds than regex.error
                raise InputError(f"Invalid pattern: {given[:100]} ({error})") from None
            finally:
                regex.purge()  # even uncached, it would remember every pattern's text


def _from_glob(glob: str) -> str:
    _check_size(len(glob), glob)
    words = list(_GLOB_WORD.finditer(glob))
    if all(word[0] in ("*", "*?") for word in words):
        raise InputError(f"A glob needs more than a lone *: {glob[:100]}")
    parts = []
    for word in words:
        quoted = word[1] if word[1] is not None else word[2]
        literal = regex.escape(re.sub(r"\\(.)", r"\1", word[0] if quoted is None else quoted))
        if quoted is None and word[0] not in _WILDCARDS and re.search(r"(?<!\\)[*+?]", word[0]):
            raise InputError(f"A glob's wildcard must stand alone, or be quoted: {glob[:100]}")
        parts.append(
            _WILDCARDS.get(word[0], f"(?i:{literal}) " if quoted is None else f"{literal} ")
        )
    return "".join(parts)


def _from_java(expression: str) -> str:
    # Compiling writes repeats out and can't be interrupted, so their size is bounded first.
    _check_size(len(expression), expression)
    pattern = _JAVA_ONLY.sub(_translated, expression)
    if _REFUSED.search(pattern):
        raise InputError(f"A regular expression can't recurse or hold comments: {expression[:100]}")
    repeats = [(r[1], int("".join((r[2] or "").split()) or 1)) for r in _REPEAT.finditer(pattern)]
    flat = len(pattern) + sum(count for group, count in repeats if not group)
    _check_size(flat * math.prod(count + 1 for group, count in repeats if group), expression)
    return pattern


def _translated(found: "regex.Match[str]") -> str:
    if found[1] is not None:
        return regex.escape(found[1], special_only=False)
    if found[0].startswith("("):
        return found[0].replace("U", "u")
    return r"\g" if found[0] == r"\k" else found[0]


def _check_size(size: int, pattern: str) -> None:
    if size > MAX_PATTERN_SIZE:
        raise LimitError(
            f"With its repeats written out, a pattern may be over the limit of "
            f"{MAX_PATTERN_SIZE} characters: {pattern[:100]}"
        )
