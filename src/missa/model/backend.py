"""What runs the transformer: the interface, and ONNX Runtime behind it."""

import os
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
import onnxruntime
from safetensors import safe_open

from missa.model.folder import WEIGHTS, Folder
from missa.model.merging import Merger
from missa.model.prepare import EMBEDDINGS, GRAPHS, LANES, read_map
from missa.model.tree import Floats, Tree

ROTARY_ROWS = 8192  # the attention operator wants a row for every cached token, whatever its position
_ROOM = 256  # tokens in a shared pass: more would gain no speed, and take memory


class Backend(Protocol):
    def new_cache(self, capacity: int) -> Any: ...

    def run(self, cache: Any, tree: Tree, start: int, wanted: Sequence[int]) -> tuple[Floats, Floats]:
        """Read the tokens from `start`, over whatever the cache held there.

        Gives their hidden states, and the logits over the backbone's vocabulary at the indices `wanted`.
        """


class _Reading(NamedTuple):
    cache: list[onnxruntime.OrtValue]
    embeds: Floats
    positions: Sequence[int]
    bias: Floats
    wanted: Sequence[int]


class OnnxBackend:
    """Threads that read at the same time share one pass over the weights. Each gets what it would have got alone."""

    def __init__(self, folder: Folder, prepared: Path, threads: int = 0) -> None:
        self._prepared, self._threads = prepared, threads
        self._table = np.load(prepared / EMBEDDINGS, mmap_mode="r")
        with safe_open(folder.path / WEIGHTS, "np") as file:
            self._added, self._speakers = file.get_tensor("tokens.inputs"), file.get_tensor("tokens.speakers")
        self._cache_shape = read_map(folder).cache_shape
        self._sessions = {1: _Session(prepared, 1, threads, self._cache_shape)}
        self._merger: Merger[_Reading, tuple[Floats, Floats]] = Merger(LANES, _ROOM, lambda one: len(one.embeds))

    def new_cache(self, capacity: int) -> Any:
        return self._sessions[1].new_cache(capacity)

    def run(self, cache: Any, tree: Tree, start: int, wanted: Sequence[int]) -> tuple[Floats, Floats]:
        ids = np.array(tree.ids[start:])
        ours = ids >= len(self._table)
        embeds = self._speakers[tree.speakers[start:]]
        embeds[ours] += self._added[ids[ours] - len(self._table)]
        embeds[~ours] += self._table[ids[~ours]]
        bias = np.where(tree.visible(start), np.float32(0), np.float32(-1e30))
        reading = _Reading(cache, embeds, tree.positions[start:], bias, [index - start for index in wanted])
        return self._merger.run(reading, self._read)

    def _read(self, readings: list[_Reading]) -> list[tuple[Floats, Floats]]:
        lanes = 1 if len(readings) == 1 else LANES
        if lanes not in self._sessions:  # it holds a second copy of the weights, which one conversation never needs
            self._sessions[lanes] = _Session(self._prepared, lanes, self._threads, self._cache_shape)
        return self._sessions[lanes].read(readings)


def session_options(threads: int) -> onnxruntime.SessionOptions:
    onnxruntime.disable_telemetry_events()
    options, allowed = onnxruntime.SessionOptions(), os.process_cpu_count() or 0
    # Left to itself, the runtime pins a thread to each of the machine's cores, even those denied to this process.
    options.intra_op_num_threads = threads or (0 if allowed == os.cpu_count() else allowed)
    options.log_severity_level = 3
    return options


class _Session:
    def __init__(self, prepared: Path, lanes: int, threads: int, cache_shape: tuple[int, int]) -> None:
        options = session_options(threads)
        # Otherwise the threads go on spinning while the other side types.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(prepared / GRAPHS[lanes], options, ["CPUExecutionProvider"])
        self._binding, self._cache_shape = self._session.io_binding(), cache_shape
        self._buffers = sum(one.name.startswith("past.0.") for one in self._session.get_inputs())
        self._bound: list[object] = [None] * lanes
        self._idle = _Reading(self.new_cache(1), np.zeros((1, 0), np.float32), [0], np.zeros((1, 1), np.float32), ())
        for name in ("hidden_states", "logits"):  # first, so that they are the first outputs
            self._binding.bind_output(name)

    def new_cache(self, capacity: int) -> list[onnxruntime.OrtValue]:
        """Past and present share one buffer, written by position. Untouched pages cost no memory."""
        shape = 1, self._cache_shape[0], capacity, self._cache_shape[1]
        return [onnxruntime.OrtValue.ortvalue_from_numpy(np.zeros(shape, np.float32)) for _ in range(self._buffers)]

    def read(self, readings: list[_Reading]) -> list[tuple[Floats, Floats]]:
        binding, starts = self._binding, [0, *accumulate(len(one.embeds) for one in readings)]
        wanted = [start + index for one, start in zip(readings, starts, strict=False) for index in one.wanted]
        inputs = {
            "inputs_embeds": np.concatenate([one.embeds for one in readings])[None],
            "wanted": np.array(wanted, dtype=np.int64),
            "used": np.arange(starts[-1], dtype=np.int64),
        }
        for lane, bound in enumerate(self._bound):
            one, start = (readings[lane], starts[lane]) if lane < len(readings) else (self._idle, 0)
            count, length = one.bias.shape
            inputs |= {
                f"rows.{lane}": np.arange(start, start + count, dtype=np.int64),
                f"last.{lane}": np.array([length - 1], dtype=np.int32),
                f"length.{lane}": np.array(length, dtype=np.int32),
                f"positions.{lane}": np.array([one.positions], dtype=np.int64),
                f"bias.{lane}": one.bias[None, None],
            }
            if one.cache is not bound:
                self._bound[lane] = None
                for number, buffer in enumerate(one.cache):
                    binding.bind_ortvalue_input(f"past.{lane}.{number}", buffer)
                    binding.bind_ortvalue_output(f"present.{lane}.{number}", buffer)
                self._bound[lane] = one.cache
        for name, value in inputs.items():
            binding.bind_cpu_input(name, value)
        for name in ("hidden_states", "logits"):
            binding.bind_output(name)  # again, as their shapes change from call to call
        self._session.run_with_iobinding(binding)
        outputs = binding.get_outputs_as_ortvaluevector()
        hidden = np.split(outputs[0].numpy()[0].copy(), starts[1:-1])
        logits = np.split(outputs[1].numpy()[0].copy(), list(accumulate(len(one.wanted) for one in readings))[:-1])
        return list(zip(hidden, logits, strict=True))
