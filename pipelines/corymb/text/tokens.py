"""Documents as one long array of words, which every later stage reads with NumPy."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from corymb import progress
from corymb.arrays import Ints, spans
from corymb.documents import Document
from corymb.text.detection import detect_language
from corymb.text.foreign import foreign_function_words
from corymb.text.languages import language_code
from corymb.text.lexicon import FIELD_END, Lexicon, lexicon_for
from corymb.text.markup import strip_markup
from corymb.text.segmentation import segment
from corymb.text.site_names import titles_without_sites
from corymb.text.words import SITE, STOP

_BLOCK_CHARACTERS = 1 << 19  # a block's arrays stay in the processor's cache
_BREAK = " . "
_FURNITURE = (
    *("Continue reading", "Read more", "Read the full post", "appeared first on"),
    *("All rights reserved", "All Rights Reserved"),
)
_LINK = re.compile(r"https?://[!#-;=?-~]*")


@dataclass(frozen=True, slots=True)
class Tokens:
    """Each document's title, then its text. Every field ends in a break."""

    lexicon: Lexicon
    words: Ints  # each token's number in the lexicon
    kinds: Ints  # see corymb.text.words
    lengths: Ints  # tokens in each document's title and text: documents x 2

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def sizes(self) -> Ints:
        return self.lengths[:, 0] + self.lengths[:, 1]

    def owners(self) -> Ints:
        """Each token's document."""
        return np.arange(len(self), dtype=np.int32).repeat(self.sizes)

    def in_title(self) -> Ints:
        """1 for each token of a title, 0 for the others."""
        return (~np.arange(2 * len(self), dtype=np.uint8) & 1).repeat(self.lengths.ravel())

    def positions(self, documents: Ints, limit: int | None = None) -> tuple[Ints, Ints]:
        """Where the first `limit` tokens of these documents lie, and how many each has."""
        sizes = self.sizes
        starts, sizes = (sizes.cumsum() - sizes)[documents], sizes[documents]
        if limit is not None:
            sizes = np.minimum(sizes, limit)
        return spans(starts, sizes), sizes

    def take(self, documents: Ints) -> Self:
        chosen, _ = self.positions(documents)
        return type(self)(
            self.lexicon, self.words.take(chosen), self.kinds.take(chosen), self.lengths[documents]
        )

    def fingerprints(self) -> Ints:
        """A hash of each document's terms, in any order: equal for copies, 0 for a blank one."""
        keys = self.lexicon.keys.take(self.words)
        keys *= self.kinds >= SITE
        sizes = self.sizes
        return np.add.reduceat(keys, sizes.cumsum() - sizes) if len(self) else keys


def tokenize(
    documents: Sequence[Document],
    language: str = "auto",
    stop_words: Sequence[str] = (),
    lexicon: Lexicon | None = None,
    site_names: Container[str] | None = None,
) -> Tokens:
    """A collection gives its own `lexicon` and `site_names`. Then a document reads the same in
    any batch."""
    if lexicon is None:
        language = language_code(language)
        lexicon = lexicon_for(detect_language(documents) if language == "auto" else language)
    fields = [""] * (2 * len(documents))
    fields[::2] = [document.title for document in documents]
    fields[1::2] = [document.text for document in documents]
    for index, cut in titles_without_sites(documents, site_names).items():
        fields[2 * index + (not documents[index].title)] = cut

    words = read_words(fields, lexicon)
    bounds = np.concatenate([[0], (words == 0).nonzero()[0] + 1])
    kinds = lexicon.kinds.take(words)
    kinds[foreign_function_words(lexicon, words, bounds[:-1:2], site_names is not None)] = STOP
    if stop_words:
        kinds[np.isin(lexicon.keys[words], term_keys(stop_words, lexicon))] = STOP
    return Tokens(lexicon, words, kinds, (bounds[1:] - bounds[:-1]).reshape(-1, 2))


def read_words(texts: Sequence[str], lexicon: Lexicon) -> Ints:
    """The words of the texts, with word 0 after each text."""
    blocks: list[Ints] = [np.zeros(0, np.int32)]
    for block in _blocks(texts):
        text = f" {FIELD_END} ".join([*block, ""])
        if text.count(FIELD_END) > len(block):
            text = f" {FIELD_END} ".join([*(one.replace(FIELD_END, " ") for one in block), ""])
        text = strip_markup(text)
        for furniture in _FURNITURE:
            text = text.replace(furniture, _BREAK)
        if "://" in text:
            text = _LINK.sub(_BREAK, text)
        if "\r" in text:
            text = text.replace("\r\n", "\n")
        if "\n" in text:
            text = text.replace("\n\n", _BREAK)
        blocks.append(lexicon.read(segment(text)))
    return np.concatenate(blocks)


def term_keys(texts: Sequence[str], lexicon: Lexicon) -> Ints:
    """The keys of the terms in a few short texts, such as a query."""
    # The shortcut saves a thirtieth of a request, but must read as `read_words` does.
    text = " ".join(texts)
    known = None if any(part in text for part in _FURNITURE) else lexicon.read_known(text)
    words = read_words(texts, lexicon) if known is None else np.array(known)
    return lexicon.keys[words[lexicon.kinds[words] >= SITE]]


def _blocks(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    count = 1 + sum(map(len, texts)) // _BLOCK_CHARACTERS
    for number in range(count):
        if count > 1:
            progress.report("Reading words", number, count)
        yield texts[number * len(texts) // count : (number + 1) * len(texts) // count]
