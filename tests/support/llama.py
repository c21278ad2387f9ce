"""Real llama.cpp and Ollama servers with the smallest chat model, converted here from its makers' weights."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from safetensors import deserialize
from tabhand.protocol.base import TabhandError
from tabhand.scratch.cdp import wait_for
from tabhand.writer.server import Server

REPO = "HuggingFaceTB/SmolLM2-135M-Instruct"
VISION_REPO = "HuggingFaceTB/SmolVLM-256M-Instruct"


def _add_vocabulary(writer, source):
    tokenizer = json.loads((source / "tokenizer.json").read_text(encoding="utf-8"))
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)


def _source(repo):
    source = Path(snapshot_download(repo, allow_patterns=["*.json", "model.safetensors"]))
    return source, json.loads((source / "config.json").read_text())


def _tensors(source):
    for name, stored in deserialize((source / "model.safetensors").read_bytes()):
        # bfloat16 is the upper half of a float32.
        weights = (np.frombuffer(stored["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)
        yield name, weights.reshape(stored["shape"])


def _save(writer):
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _sees(name):
    return "vision_model" in name or "connector" in name


def convert_projector(target):
    source, whole = _source(VISION_REPO)
    config, writer = whole["vision_config"], gguf.GGUFWriter(target, "clip")
    layers = config.get("num_hidden_layers", 12)
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type("idefics3")
    writer.add_vision_projection_dim(whole["text_config"]["hidden_size"])
    writer.add_vision_image_size(config["image_size"])
    writer.add_vision_preproc_image_size(config["image_size"])
    writer.add_vision_patch_size(config["patch_size"])
    writer.add_vision_embedding_length(config["hidden_size"])
    writer.add_vision_feed_forward_length(config.get("intermediate_size", 3072))
    writer.add_vision_block_count(layers)
    writer.add_vision_head_count(config["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(1e-6)
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)
    writer.add_vision_projector_scale_factor(whole["scale_factor"])
    writer.add_vision_use_gelu(True)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, layers)
    for name, weights in _tensors(source):
        if _sees(name):
            writer.add_tensor(names.get_name(name, try_suffixes=[".weight", ".bias"]), weights)
    _save(writer)


def convert(target, repo=REPO):
    source, whole = _source(repo)
    config = whole.get("text_config", whole)
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_vocabulary(writer, source)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for stored_as, weights in _tensors(source):
        if _sees(name := stored_as.replace("text_model.", "")):
            continue
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows of a head, and transformers its two halves.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim == 2 else "F32"]
        writer.add_tensor(
            names.get_name(name, try_suffixes=[".weight"]), gguf.quantize(weights, kind), raw_dtype=kind
        )
    _save(writer)


def _spare_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


@contextmanager
def ollama_server(folder):
    """Yields its address, and a function that runs an `ollama` command. Its model smol has 512 tokens."""
    convert(model := folder / "smol.gguf")
    (folder / "Modelfile").write_text(f"FROM {model}\nPARAMETER num_ctx 512\nPARAMETER num_thread 1\n")
    url = f"http://127.0.0.1:{_spare_port()}"
    env = os.environ | {"HOME": str(folder), "OLLAMA_HOST": url, "OLLAMA_NO_CLOUD": "1"}
    env["OLLAMA_MODELS"] = str(folder / "models")

    def ollama(*arguments):
        return subprocess.run(["ollama", *arguments], env=env, capture_output=True).returncode == 0

    with (folder / "log").open("w") as log:
        process = subprocess.Popen(["ollama", "serve"], env=env, stdout=log, stderr=log)
    try:
        wait_for(lambda: "Listening on" in (folder / "log").read_text(), "ollama", 120)
        assert ollama("create", "smol", "-f", folder / "Modelfile")
        yield url, ollama
    finally:
        process.terminate()  # It then ends its runner too.
        process.wait()


@contextmanager
def llama_server(folder, repo=REPO):
    """Yields its address. The model is called smol."""
    convert(model := folder / "smol.gguf", repo)
    port = _spare_port()
    url = f"http://127.0.0.1:{port}"
    options = f"--host 127.0.0.1 --port {port} --alias smol --ctx-size 4096 --parallel 1 --threads 1 --seed 1"
    if repo == VISION_REPO:
        convert_projector(projector := folder / "projector.gguf")
        options += f" --mmproj {projector}"

    def is_up():
        assert process.poll() is None, (folder / "log").read_text()
        with suppress(TabhandError):
            return Server(url).chat("smol", [{"role": "user", "content": "Hello"}], 4)

    with (folder / "log").open("w") as log:
        process = subprocess.Popen(["llama-server", "-m", model, *options.split()], stdout=log, stderr=log)
    try:
        wait_for(is_up, "llama-server", 120)
        yield url
    finally:
        process.kill()
        process.wait()
