"""What runs the transformer: the interface, and ONNX Runtime behind it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import onnxruntime
from safetensors import safe_open

from missa.model.folder import GRAPH, WEIGHTS, Folder
from missa.model.prepare import EMBEDDINGS, read_map
from missa.model.tree import Floats, Tree

ROTARY_ROWS = 8192  # the attention operator wants a row for every cached token, whatever its position


class Backend(Protocol):
    def new_cache(self, capacity: int) -> Any: ...

    def run(self, cache: Any, tree: Tree, start: int, wanted: Sequence[int]) -> tuple[Floats, Floats]:
        """Read the tokens from `start`, over whatever the cache held there.

        Gives their hidden states, and the logits over the backbone's vocabulary at the indices `wanted`.
        """


class OnnxBackend:
    def __init__(self, folder: Folder, prepared: Path, threads: int = 0) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        # Otherwise the threads go on spinning while the other side types.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(prepared / GRAPH, options, providers=["CPUExecutionProvider"])
        self._table = np.load(prepared / EMBEDDINGS, mmap_mode="r")
        with safe_open(folder.path / WEIGHTS, "np") as file:
            self._added, self._speakers = file.get_tensor("tokens.inputs"), file.get_tensor("tokens.speakers")
        self._cache_shape = read_map(folder).cache_shape

    def new_cache(self, capacity: int) -> tuple[Any, list[Floats]]:
        """Past and present share one buffer, written by position. Untouched pages cost no memory."""
        binding, buffers = self._session.io_binding(), []
        for name in ("hidden_states", "logits"):
            binding.bind_output(name)
        heads, width = self._cache_shape
        for past in self._session.get_inputs():
            if past.name.startswith("past_key_values."):
                buffers.append(np.zeros((1, heads, capacity, width), dtype=np.float32))
                value = onnxruntime.OrtValue.ortvalue_from_numpy(buffers[-1])
                binding.bind_ortvalue_input(past.name, value)
                binding.bind_ortvalue_output(past.name.replace("past_key_values", "present"), value)
        return binding, buffers

    def run(self, cache: Any, tree: Tree, start: int, wanted: Sequence[int]) -> tuple[Floats, Floats]:
        binding, ids = cache[0], np.array(tree.ids[start:])
        ours = ids >= len(self._table)
        embeds = self._speakers[tree.speakers[start:]]
        embeds[ours] += self._added[ids[ours] - len(self._table)]
        embeds[~ours] += self._table[ids[~ours]]
        inputs = {
            "inputs_embeds": embeds[None],
            "attention_mask": np.ones((1, len(tree)), dtype=np.int64),
            "positions": np.array([tree.positions[start:]], dtype=np.int64),
            "bias": np.where(tree.visible(start), np.float32(0), np.float32(-1e30))[None, None],
            "wanted": np.array(wanted, dtype=np.int64) - start,
        }
        for name, value in inputs.items():
            binding.bind_cpu_input(name, value)
        for name in ("hidden_states", "logits"):
            binding.bind_output(name)  # again, as their shapes change from call to call
        self._session.run_with_iobinding(binding)
        hidden, logits = binding.get_outputs()[:2]
        return hidden.numpy()[0].copy(), logits.numpy()[0].copy()
