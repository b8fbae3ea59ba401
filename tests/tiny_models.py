"""Tiny random encoders, corpora and recipes, which train in a moment."""

import json
import random

THINGS = ["bread", "rice", "soup", "tea", "jam", "stew", "cake", "salad"]
ACTS = ["stir", "boil", "chop", "pour", "bake", "cool"]
WORDS = [*THINGS, *ACTS, "how", "to", "make", "we", "the", "it", "then", "now", "is", "done", "."]
SPECIALS = {
    "pad_token": "[PAD]",
    "unk_token": "[UNK]",
    "cls_token": "[CLS]",
    "sep_token": "[SEP]",
    "mask_token": "[MASK]",
}


def tokenizer(template="[CLS] $A [SEP]"):
    from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
    from transformers import PreTrainedTokenizerFast

    names = [*SPECIALS.values(), *WORDS, "##s"]
    built = Tokenizer(models.WordPiece({name: at for at, name in enumerate(names)}))
    built.normalizer = normalizers.BertNormalizer()
    built.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    built.decoder = decoders.WordPiece()
    built.post_processor = processors.TemplateProcessing(
        single=template, special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
    )
    return PreTrainedTokenizerFast(tokenizer_object=built, eos_token="[SEP]", **SPECIALS)


def save_encoder(folder, model_type="bert"):
    import torch
    from transformers import AutoConfig, AutoModel

    words = tokenizer()
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes |= {"hidden_dim" if model_type == "distilbert" else "intermediate_size": 64}
    sizes |= {"roberta": {"type_vocab_size": 1}, "electra": {"embedding_size": 16}}.get(
        model_type, {}
    )
    config = AutoConfig.for_model(
        model_type, vocab_size=len(words), max_position_embeddings=40, pad_token_id=0, **sizes
    )
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    words.save_pretrained(folder)
    return folder


def pairs(count, seed=0):
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        thing = chance.choice(THINGS)
        lines = [
            f"Then {' '.join(chance.choices(ACTS, k=4))} it." for _ in range(chance.randint(2, 5))
        ]
        lines.insert(chance.randint(0, len(lines)), f"Now we make {thing}.")
        rows.append(
            {"id": f"{seed}-{number}", "text": "\n".join(lines), "summary": f"Make {thing}."}
        )
    return rows


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def write_recipe(folder, encoder, kind="abs", *, model=(), training=(), phases=None, **tables):
    """Two phases unless `phases` lists others, each a dict of what differs."""
    tables = {
        "model": {"kind": kind, "pretrained": str(encoder), "window": 32, "layers": 1, "heads": 2}
        | {"feed_forward": 64, **dict(model)},
        "decoding": {"min_tokens": 1, "max_tokens": 8, "beams": 2, "sentences": 1},
        "training": {"batch": 8, "micro_batch": 4, "precision": "float32", "save_every": 2}
        | {"head": {"rate": 5e-3}, "encoder": {"rate": 2e-3}, **dict(training)},
        "cleaning": {"punctuate": False, "trim": False, "anonymize": False},
        **tables,
    }
    if kind == "seq2seq":
        tables |= {"model": {"kind": kind, "pretrained": str(encoder)}, "decoding": {}}
    lines = []
    for name, table in tables.items():
        lines += [f"[{name}]", *_assignments(table)]
    for number, phase in enumerate(phases or [{"steps": 3}, {"steps": 4}]):
        if "train" not in phase:
            phase = {
                "train": write_rows(folder / f"{number}.jsonl", pairs(60, number)).name,
                **phase,
            }
        lines += ["[[phases]]", *_assignments({"name": f"part{number}", **phase})]
    path = folder / f"{kind}.toml"
    path.write_text("\n".join(lines))
    return path


def _assignments(table):
    return [
        f"{key} = "
        + (
            f"{{{', '.join(_assignments(value))}}}"
            if isinstance(value, dict)
            else json.dumps(value)
        )
        for key, value in table.items()
    ]
