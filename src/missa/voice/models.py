"""Fetch and open the speech models."""

import sys
from pathlib import Path

import onnxruntime
from huggingface_hub import hf_hub_download, try_to_load_from_cache

from missa.errors import MissaError
from missa.model.backend import session_options


def hub_file(repo: str, revision: str, name: str) -> Path:
    """Once it is in the cache, nothing is asked of the network."""
    if isinstance(cached := try_to_load_from_cache(repo, name, revision=revision), str):
        return Path(cached)
    print(f"Downloading {Path(name).name} from {repo}, once.", file=sys.stderr)
    try:
        return Path(hf_hub_download(repo, name, revision=revision))
    except Exception as error:  # the hub's errors and its HTTP library's share no base
        raise MissaError(
            f"cannot download {name} from {repo} ({type(error).__name__}): check the network and the free disk space"
        ) from error


def open_graph(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = session_options(threads)
    # Several models take turns on the same cores, so none may spin while it waits.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Every input has another length, and an arena would keep the memory of the longest for ever.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
