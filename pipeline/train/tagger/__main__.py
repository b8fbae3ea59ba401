"""`python -m vidgist.train.tagger DATA --out DIR` trains the tagger, or resumes a run in DIR."""

import random
from pathlib import Path
from typing import Annotated

import torch
import typer
from rich.progress import track
from torch import Tensor

from vidgist.stages.core import hub
from vidgist.stages.networks.tagger import Tagger
from vidgist.stages.tagging.labels import COLUMNS, HEADS, LABEL_COUNT
from vidgist.stages.tagging.pieces import ENCODER, ENCODER_FILES, Pieces
from vidgist.train.tagger.batches import Batch, draw_batch
from vidgist.train.tagger.sources import Sources

PEAK_RATE = 1.2e-3
WARM_UP_STEPS = 60
DECAY_SHARE = 0.6
SAVE_EVERY = 25
HEAD_WEIGHTS = (1.0, 0.4, 2.0, 0.6)


def train(
    data: Annotated[Path, typer.Argument(help="Holds spoken_cased, how2, qmsum and ner.")],
    out: Annotated[Path, typer.Option(help="For the weights, the checkpoint and the labels.")],
    wordnet: Annotated[Path, typer.Option(help="WordNet 3 database.")] = Path("/usr/share/wordnet"),
    steps: int = 4400,
) -> None:
    out.mkdir(parents=True, exist_ok=True)
    sources = Sources(data, wordnet, out)
    encoder = hub.fetch(ENCODER, ENCODER_FILES)
    pieces = Pieces(encoder)
    torch.manual_seed(0)
    tagger = Tagger(encoder, LABEL_COUNT)
    for weight in tagger.parameters():
        if not weight.requires_grad:
            weight.data = weight.data.bfloat16()
    trained = tagger.trained()
    optimizer = torch.optim.AdamW(
        trained.values(), betas=(0.9, 0.98), weight_decay=0.02, fused=True
    )

    checkpoint, done = out / "checkpoint.pt", 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint, weights_only=True)
        tagger.load_state_dict(weights, strict=False)
        optimizer.load_state_dict(moments)

    recent = []
    for step in track(range(done + 1, steps + 1), "Training"):
        share = min(step / WARM_UP_STEPS, 1.0, (steps + 1 - step) / (DECAY_SHARE * steps))
        optimizer.param_groups[0]["lr"] = PEAK_RATE * share
        losses = _losses(tagger, draw_batch(sources, pieces, random.Random(step)))
        (losses @ torch.tensor(HEAD_WEIGHTS)).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        recent.append(losses.detach())
        if step % SAVE_EVERY == 0 or step == steps:
            means = zip(HEADS, torch.stack(recent).mean(0).tolist(), strict=True)
            print(step, *(f"{head.__name__} {loss:.4f}" for head, loss in means), flush=True)
            recent = []
            torch.save((step, trained, optimizer.state_dict()), out / "checkpoint.new")
            (out / "checkpoint.new").replace(checkpoint)
            tagger.save(out / "tagger.safetensors")


def _losses(tagger: Tagger, batch: Batch) -> Tensor:
    """For each head, how unlikely the model finds all the labels that may be right, per word."""
    token_logits = tagger(batch.tokens, batch.positions).flatten(0, 1)
    logits = batch.pooling @ token_logits
    losses = []
    for columns in COLUMNS.values():
        chances = logits[:, columns].log_softmax(-1)
        losses.append(-chances.masked_fill(~batch.allowed[:, columns], -1e4).logsumexp(-1).mean())
    return torch.stack(losses)


if __name__ == "__main__":
    typer.run(train)
