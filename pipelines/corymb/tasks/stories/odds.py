"""The odds that two groups of articles are one story.

No similarity means the same in every stream, so the bar that a pair must clear is set by what its
own stream is like. The weights are in log odds; `benchmarks/story_streams.py` shows their worth.
"""

import numpy as np

from corymb.arrays import Floats
from corymb.tasks.stories.contenders import Pairs
from corymb.tasks.stories.window import Habits

BAR = 5.4
SIMILARITY = 9
SHARED_NEIGHBOURS = 4
SIZE = 1.8
LENGTH = 0.9
CROWD = 0.5
RIVALS = 4
USUAL_SIZE = 0.4
TIGHTNESS = 3
FAINT_RIVAL = 0.45  # the root of a similarity that any stream has
SETTLED = 4  # articles, past which a group's centre hardly moves


def log_odds(pairs: Pairs, habits: Habits) -> Floats:
    likeness = SIMILARITY * np.sqrt(pairs.similarity) + SHARED_NEIGHBOURS * pairs.shared_neighbours
    # The centres of large groups, and long texts, are alike even when their stories differ.
    bar = BAR + SIZE * np.log(pairs.size.clip(max=SETTLED)) + LENGTH * pairs.log_length
    # Each article in between is another that could have matched by chance.
    bar += CROWD * np.log(pairs.articles_between + habits.places) + pairs.days_apart / habits.days
    # Among many groups on one subject, it takes more to be on one story.
    bar += RIVALS * (np.sqrt(pairs.rival) - FAINT_RIVAL).clip(0)
    # Where stories are large and well apart, a likeness is more often a shared story.
    bar -= USUAL_SIZE * habits.log_story_size + TIGHTNESS * habits.tightness
    return np.asarray(likeness - bar)
