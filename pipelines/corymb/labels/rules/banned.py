"""Labels that the caller has ruled out, in any letter case or inflection."""

from collections.abc import Sequence

from corymb.labels.rules import Rule
from corymb.text.corpus import Corpus
from corymb.text.tokens import term_keys


def banned(labels: Sequence[str], corpus: Corpus) -> Rule:
    lexicon = corpus.tokens.lexicon
    refused = {frozenset(term_keys([label], lexicon).tolist()) for label in labels}
    return lambda phrase: frozenset(corpus.keys[list(phrase.terms)].tolist()) in refused
