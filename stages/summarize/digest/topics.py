"""The top of the entity pyramid, as a reader would list it."""

import math
from collections import Counter
from collections.abc import Sequence

from vidgist.stages.summarize.digest.pyramid import Entity
from vidgist.stages.summarize.digest.record import Topic
from vidgist.stages.summarize.search.meaning import Encoder

_MOST_TOPICS = 8
_WORTH_LISTING = 0.25
"""As a share of the top topic's weight."""


def shared_topics(pyramid: Sequence[Entity], encoder: Encoder) -> list[Topic]:
    weights = {entity.key: _weight(entity, encoder) for entity in pyramid}
    least = _WORTH_LISTING * max(weights.values(), default=0)
    chosen: list[Entity] = []
    for entity in sorted(pyramid, key=lambda entity: -weights[entity.key]):
        if len(chosen) == _MOST_TOPICS or weights[entity.key] <= least:
            break
        if all(set(entity.key).isdisjoint(other.key) for other in chosen):
            chosen.append(entity)
    return [Topic(e.name, tuple(sorted({number + 1 for number, _ in e.places}))) for e in chosen]


def _weight(entity: Entity, encoder: Encoder) -> float:
    """High for an uncommon phrase to which each of many videos keeps coming back."""
    mentions = sorted(Counter(number for number, _ in entity.places).values())
    # The video that says it most is left out: it alone does not make a topic shared.
    dwelling = sum(math.log(count + 0.5) for count in mentions[:-1])
    rarity = max(map(encoder.rarity, entity.name.split()))
    return dwelling * rarity * math.sqrt(len(entity.key))
