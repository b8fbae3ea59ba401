"""bertsum-abs against transformers' `generate` on an encoder-decoder of the same size.

    python benchmarks/beam.py PAIRS [--limit 96]

The peer has random weights. It is given the same tokens, in sorted batches, and writes as many
tokens as our summaries of that batch have on average. Models are loaded before the clock starts.
"""

import argparse
import time
from dataclasses import replace
from itertools import islice

import numpy as np
import torch
from transformers import BartConfig, BartForConditionalGeneration

from vidgist.corpora import Pair, plain, read_corpus
from vidgist.evaluate.scores import score
from vidgist.stages.networks.bertsum.inputs import padded
from vidgist.stages.summarize.bertsum import generation
from vidgist.stages.summarize.bertsum.model import open_model

BATCH = 24


def time_ours(model, documents):
    generation.generate(model, documents[:2])
    started = time.perf_counter()
    summaries = generation.generate(model, documents)
    return time.perf_counter() - started, summaries


def time_peer(model, documents, summaries):
    ours, encoder = model.config.model, model.config.encoder
    config = BartConfig(
        vocab_size=len(model.config.output_tokens),
        d_model=encoder["hidden_size"],
        encoder_layers=encoder["num_hidden_layers"],
        encoder_attention_heads=encoder["num_attention_heads"],
        encoder_ffn_dim=encoder["intermediate_size"],
        decoder_layers=ours.depth,
        decoder_attention_heads=ours.heads,
        decoder_ffn_dim=ours.feed_forward,
        max_position_embeddings=4096,
    )
    peer = BartForConditionalGeneration(config).eval()
    sources = [model.reader.document(sentences).tokens for sentences in documents]
    order = np.argsort([len(source) for source in sources])
    started = time.perf_counter()
    for batch in np.split(order, range(BATCH, len(order), BATCH)):
        ids = torch.from_numpy(padded([sources[place] for place in batch], 0))
        length = round(np.mean([len(model.reader.target(summaries[at])) - 1 for at in batch]))
        peer.generate(
            ids % config.vocab_size,
            attention_mask=ids > 0,
            num_beams=model.config.decoding.beams,
            no_repeat_ngram_size=3,
            min_new_tokens=length,
            max_new_tokens=length,
        )
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pairs")
    parser.add_argument("--limit", type=int, default=96)
    arguments = parser.parse_args()
    rows = (row for row in read_corpus(arguments.pairs) if isinstance(row, Pair))
    pairs = list(islice(rows, arguments.limit))
    documents = [plain(pair.text).splitlines() for pair in pairs]

    shipped = open_model("bertsum-abs", "cpu")
    unsampled = shipped.config.decoding.model_copy(update={"samples": 0})
    models = {
        "As shipped": shipped,
        "Beam search alone": replace(
            shipped, config=shipped.config.model_copy(update={"decoding": unsampled})
        ),
        "As shipped, in float32": replace(shipped, precision="float32"),
    }
    runs = {name: time_ours(model, documents) for name, model in models.items()}
    peer = time_peer(shipped, documents, runs["As shipped"][1])
    print(f"transformers: {len(pairs) / peer:.1f} summaries a second\n")
    print("| bertsum-abs | Times as fast | ROUGE-1 |\n|---|---:|---:|")
    for name, (seconds, summaries) in runs.items():
        found = score(["\n".join(each) for each in summaries], [pair.summary for pair in pairs])
        print(f"| {name} | {peer / seconds:.2f} | {found.values['rouge1']:.1f} |")


if __name__ == "__main__":
    main()
