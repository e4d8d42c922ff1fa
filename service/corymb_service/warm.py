"""Loads and compiles what clustering needs, so that no request waits for it."""

import random
from functools import cache

import corymb

_TOPICS = (
    "solar panels power the homes of a town in summer",
    "the central bank raises interest rates to slow inflation",
    "a late goal wins the football final for the visitors",
    "doctors test a new vaccine against the winter virus",
)


@cache
def warm_library() -> None:
    choose = random.Random(0)
    documents = [
        " ".join(choose.sample(_TOPICS[number % len(_TOPICS)].split(), 6)) + f" report{number}"
        for number in range(3000)
    ]
    corymb.cluster(documents[:100], query="report")
    corymb.cluster(documents, k=4)
