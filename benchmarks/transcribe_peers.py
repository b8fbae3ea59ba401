"""Runs one peer on one file and prints its text: transcribe_peers.py PEER WEIGHTS FILE THREADS.

Each function imports only what it needs, since the whole process is timed.
"""

import sys
import wave
from pathlib import Path

OPENAI_NAMES = {
    "layers": "blocks",
    "self_attn_layer_norm": "attn_ln",
    "encoder_attn_layer_norm": "cross_attn_ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "final_layer_norm": "mlp_ln",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    "embed_tokens": "token_embedding",
    "embed_positions.weight": "positional_embedding",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
}


def faster_whisper(weights: Path, file: str, threads: int) -> str:
    """Batched, int8, greedy."""
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    model = WhisperModel(str(weights), device="cpu", compute_type="int8", cpu_threads=threads)
    segments, _ = BatchedInferencePipeline(model).transcribe(file, beam_size=1, batch_size=8)
    return "".join(segment.text for segment in segments)


def openai_whisper(weights: Path, file: str, threads: int) -> str:
    """The library's defaults: greedy, falling back to sampling."""
    import numpy as np
    import torch
    import whisper

    torch.set_num_threads(threads)
    torch.manual_seed(0)
    with wave.open(file) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), "<i2") / np.float32(32768)
    model = whisper.load_model(str(weights / "model.pt"), device="cpu")
    return str(model.transcribe(samples, fp16=False)["text"])


PEERS = {"faster-whisper": faster_whisper, "openai-whisper": openai_whisper}


def convert(peer: str, folder: Path) -> Path:
    """The hub's weights in the peer's format, converted once."""
    from vidgist.stages.core.prepared import Job, prepare

    return prepare(Job(f"transcribe_peers:to_{PEERS[peer].__name__}", (folder,)))[0]


def to_faster_whisper(target: Path, folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    copied = ["tokenizer.json", "preprocessor_config.json"]
    converter = TransformersConverter(str(folder), copy_files=copied)
    converter.convert(str(target), quantization="int8", force=True)


def to_openai_whisper(target: Path, folder: Path) -> None:
    import torch
    from transformers import WhisperForConditionalGeneration

    model = WhisperForConditionalGeneration.from_pretrained(folder)
    weights = {}
    for name, tensor in model.model.state_dict().items():
        for theirs, openai in OPENAI_NAMES.items():
            name = name.replace(theirs, openai)
        weights[name] = tensor.half()
    config = model.config
    sizes = {
        "n_mels": config.num_mel_bins,
        "n_vocab": config.vocab_size,
        "n_audio_ctx": config.max_source_positions,
        "n_audio_state": config.d_model,
        "n_audio_head": config.encoder_attention_heads,
        "n_audio_layer": config.encoder_layers,
        "n_text_ctx": config.max_target_positions,
        "n_text_state": config.d_model,
        "n_text_head": config.decoder_attention_heads,
        "n_text_layer": config.decoder_layers,
    }
    torch.save({"dims": sizes, "model_state_dict": weights}, target / "model.pt")


if __name__ == "__main__":
    peer, weights, file, threads = sys.argv[1:]
    print(PEERS[peer](Path(weights), file, int(threads)))
