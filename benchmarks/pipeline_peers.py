"""Runs one peer and prints its result: pipeline_peers.py FUNCTION THREADS ARGUMENT...

Each function imports only what it needs, since the whole process is timed.
"""

import json
import sys
from pathlib import Path

from transcribe_peers import faster_whisper

BART_WINDOW = 1022
BATCH = 4


def bart(threads: int, text: str) -> str:
    """bart-large-cnn in transformers, with its own settings, over the fewest chunks that fit."""
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    torch.set_num_threads(threads)
    tokenizer = AutoTokenizer.from_pretrained("facebook/bart-large-cnn")
    model = AutoModelForSeq2SeqLM.from_pretrained("facebook/bart-large-cnn")
    ids = tokenizer(text, add_special_tokens=False, verbose=False).input_ids
    size = -(-len(ids) // -(-len(ids) // BART_WINDOW))
    frame = tokenizer.bos_token_id, tokenizer.eos_token_id
    chunks = [[frame[0], *ids[at : at + size], frame[1]] for at in range(0, len(ids), size)]
    summaries = []
    for first in range(0, len(chunks), BATCH):
        inputs = tokenizer.pad({"input_ids": chunks[first : first + BATCH]}, return_tensors="pt")
        summaries += tokenizer.batch_decode(model.generate(**inputs), skip_special_tokens=True)
    return " ".join(summaries)


def captions(threads: int, file: str) -> str:
    import pysubs2

    return bart(threads, " ".join(" ".join(cue.plaintext for cue in pysubs2.load(file)).split()))


def recording(threads: int, file: str, weights: str) -> str:
    return bart(threads, faster_whisper(Path(weights), file, threads))


def transcripts(threads: int, file: str, spacy_pipeline: str) -> str:
    """Sentences and names by spaCy, then one pass of BERT-base, which stops at 512 tokens."""
    import spacy
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(threads)
    texts = [json.loads(line)["text"] for line in Path(file).read_text("utf-8").splitlines()]
    found = sum(len(doc.ents) + len([*doc.sents]) for doc in spacy.load(spacy_pipeline).pipe(texts))
    tokenizer = AutoTokenizer.from_pretrained("google-bert/bert-base-uncased")
    model = AutoModel.from_pretrained("google-bert/bert-base-uncased")
    texts.sort(key=len)
    with torch.inference_mode():
        for first in range(0, len(texts), BATCH):
            batch = texts[first : first + BATCH]
            model(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))
    return f"{found} sentences and names"


if __name__ == "__main__":
    name, count, *arguments = sys.argv[1:]
    peers = {peer.__name__: peer for peer in (captions, recording, transcripts)}
    print(peers[name](int(count), *arguments))
