"""What a reader sees of a story: its label, headline, sources and reprints."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any, TypeAlias

import numpy as np

from corymb.arrays import Ints
from corymb.documents import Document, DocumentId
from corymb.labels.candidates import Phrase
from corymb.labels.selection import Description, describe
from corymb.tasks.stories.articles import shortened, source_key, sources_of
from corymb.tasks.stories.reprints import texts_of
from corymb.text.corpus import Corpus
from corymb.text.markup import excerpt
from corymb.text.tokens import Tokens, tokenize
from corymb.vectors.tfidf import tfidf

Card: TypeAlias = dict[str, Any]

_CHARACTERS_READ = 1500
_SUMMARY_CHARACTERS = 300
_LABEL_CHARACTERS = 40


def cards(stories: Sequence[Sequence[Document]], others: Sequence[Document] = ()) -> list[Card]:
    """Describes stories, none of them empty. `others` show which words are common in the news."""
    documents = [*chain.from_iterable(stories), *others]
    sizes = [*map(len, stories), len(others)]
    story_of = np.arange(len(sizes)).repeat(sizes)
    tokens = tokenize([shortened(document, _CHARACTERS_READ) for document in documents])
    texts = texts_of(tokens, story_of)
    described = _describe(tokens, texts, story_of, len(stories))
    bounds = pairwise([0, *np.cumsum(sizes[:-1]).tolist()])
    names, found = sources_of(documents), []
    for story, (start, end) in enumerate(bounds):
        about = described.get(story)
        lead = documents[about.representative if about else start]
        own = slice(start, end)
        found.append(_card(documents[own], texts[own].tolist(), names[own], lead, about))
    return found


def _describe(tokens: Tokens, texts: Ints, story_of: Ints, count: int) -> dict[int, Description]:
    """Each text has one voice, however often it was reprinted. A blank story gets nothing."""
    originals = np.sort(np.unique(texts, return_index=True)[1])
    originals = originals[tokens.fingerprints()[originals] != 0]
    bounds = pairwise(story_of[originals].searchsorted(np.arange(count + 1)).tolist())
    groups = {story: np.arange(*span) for story, span in enumerate(bounds) if span[0] < span[1]}
    if not groups:
        return {}
    corpus = Corpus(tokens.take(originals))
    described = describe(corpus, tfidf(corpus), list(groups.values()), rules=[_lone_word])
    return {
        story: about._replace(representative=int(originals[about.representative]))
        for story, about in zip(groups, described, strict=True)
    }


def _lone_word(phrase: Phrase) -> bool:
    """One word, such as a country, names a subject, not a story."""
    return len(phrase.columns) < 2


def _card(
    members: Sequence[Document],
    texts: list[int],
    names: list[str],
    lead: Document,
    about: Description | None,
) -> Card:
    copies: dict[int, list[DocumentId]] = {}
    sources: dict[int, str] = {}
    for member, text, name in zip(members, texts, names, strict=True):
        copies.setdefault(text, []).append(member.id)
        if name:
            sources.setdefault(source_key(name), name)
    headline = excerpt(lead.title or lead.text, _SUMMARY_CHARACTERS)
    return {
        "label": about.label if about and about.columns else excerpt(headline, _LABEL_CHARACTERS),
        "terms": about.terms if about else [],
        "size": len(members),
        "score": round(float(about.fit.mean()), 4) if about else 0.0,
        "representative": lead.id,
        "documents": [member.id for member in members],
        "children": [],
        "headline": headline,
        "url": lead.url,
        "summary": excerpt(lead.text, _SUMMARY_CHARACTERS) if lead.title else "",
        "sources": list(sources.values()),
        "reports": len(copies),
        "reprints": [ids for ids in copies.values() if len(ids) > 1],
    }
