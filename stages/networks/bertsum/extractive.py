"""BertSumExt, which scores sentences, and MatchSum, which scores whole summaries."""

from torch import Tensor, nn

from vidgist.stages.networks.bertsum.config import Architecture, Config
from vidgist.stages.networks.bertsum.encoder import Encoder
from vidgist.stages.networks.bertsum.layers import (
    HIDDEN,
    Attention,
    KeysAndValues,
    feed_forward,
    norm,
    sinusoids,
)


class _InterSentenceLayer(nn.Module):
    def __init__(self, width: int, model: Architecture, *, first: bool) -> None:
        super().__init__()
        self.norm = nn.Identity() if first else norm(width)
        self.offer, self.attend = KeysAndValues(width, model), Attention(width, model)
        self.feed_forward = feed_forward(width, model)

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        normed = self.norm(hidden)
        hidden = hidden + self.attend(normed, *self.offer(normed), mask)
        output: Tensor = hidden + self.feed_forward(hidden)
        return output


class Extractor(nn.Module):
    sinusoids: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.encoder = Encoder(config)
        width, model = self.encoder.width, config.model
        self.register_buffer("sinusoids", sinusoids(model.positions, width), persistent=False)
        self.layers = nn.ModuleList(
            _InterSentenceLayer(width, model, first=number == 0) for number in range(model.depth)
        )
        self.score = nn.Sequential(norm(width), nn.Linear(width, 1))
        for weight in self.layers.parameters():
            if weight.dim() > 1:
                nn.init.xavier_uniform_(weight)

    def forward(
        self,
        tokens: Tensor,
        segments: Tensor,
        present: Tensor,
        order: Tensor,
        places: Tensor,
        frequencies: Tensor,
        pooling: Tensor,
        positions: Tensor,
    ) -> Tensor:
        """A logit for each sentence. A position of -1 is padding."""
        hidden = pooling @ self.encoder(tokens, segments, present, order, places, frequencies)
        hidden = hidden + nn.functional.embedding(positions.clamp(min=0), self.sinusoids)
        mask = (positions < 0)[:, None, None].to(hidden.dtype) * HIDDEN
        for layer in self.layers:
            hidden = layer(hidden, mask)
        logits: Tensor = self.score(hidden)[..., 0]
        return logits


class Matcher(nn.Module):
    """One encoder for a document and for its candidate summaries."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.encoder = Encoder(config)

    def forward(
        self,
        tokens: Tensor,
        segments: Tensor,
        present: Tensor,
        order: Tensor,
        places: Tensor,
        frequencies: Tensor,
        pooling: Tensor,
    ) -> Tensor:
        """A unit vector for each text, which is given as one sentence."""
        hidden = pooling @ self.encoder(tokens, segments, present, order, places, frequencies)
        return nn.functional.normalize(hidden[:, 0].float(), dim=-1)
