"""Which endings of titles are the names of sites, among documents that come and go."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set

from corymb.documents import Document
from corymb.text.site_names import USUAL_ENDING, split_titles


class Endings:
    """Knows each document by a number of the caller's choice."""

    def __init__(self) -> None:
        self.site_names: set[str] = set()
        self._ending_of: dict[int, str] = {}
        self._titles_with: defaultdict[str, dict[int, int]] = defaultdict(dict)  # their hashes

    def update(self, changed: Set[int], documents: Mapping[int, Document]) -> set[int]:
        """Forgets the `changed` documents, and counts the `documents` that take their place.

        Returns the numbers of the others whose ending has begun or ceased to be a site's name.
        """
        touched = set()
        for number in self._ending_of.keys() & changed:
            touched.add(ending := self._ending_of.pop(number))
            del self._titles_with[ending][number]
        numbers = list(documents)
        for position, (start, ending) in split_titles(list(documents.values())).items():
            touched.add(ending)
            self._ending_of[numbers[position]] = ending
            self._titles_with[ending][numbers[position]] = hash(start)
        turned = {
            ending
            for ending in touched
            if _is_usual(self._titles_with[ending].values()) != (ending in self.site_names)
        }
        self.site_names ^= turned
        return {number for ending in turned for number in self._titles_with[ending]} - changed


def _is_usual(titles: Iterable[int]) -> bool:
    """Whether enough different titles share an ending. Reprints of one headline do not count."""
    different = set()
    for title in titles:
        different.add(title)
        if len(different) == USUAL_ENDING:
            return True
    return False
