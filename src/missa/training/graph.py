"""The ONNX graph of a trained agent, from onnxruntime-genai's exporter, without its matrices."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnx.external_data_helper import load_external_data_for_tensor

from missa.errors import MissaError
from missa.model.backend import ROTARY_ROWS
from missa.model.folder import GRAPH, GRAPH_MAP
from missa.model.prepare import GraphMap, Matrix

_FUSED = {"qkv_proj": ("q", "k", "v"), "gate_up_proj": ("gate", "up")}  # the exporter stacks these, in this order


class UnsupportedError(Exception):
    """The backbone is of a kind that only torch can run."""


def export(backbone: Any, tokenizer: Any, target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        backbone.save_pretrained(f"{scratch}/in")
        tokenizer.save_pretrained(f"{scratch}/in")
        # In a process of its own: it prints a great deal, and changes the logging set-up.
        command = [sys.executable, "-m", "onnxruntime_genai.models.builder", "-p", "int8", "-e", "cpu"]
        command += ["-i", f"{scratch}/in", "-o", f"{scratch}/out", "-c", f"{scratch}/cache", "--extra_options"]
        command += ["exclude_embeds=true", "include_hidden_states=true", "hf_token=false"]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode:
            reason = result.stderr.strip().rpartition("\n")[2]
            if result.returncode < 0 or re.search(r"ModuleNotFoundError|ImportError|OSError|Memory|No space", reason):
                raise MissaError(f"the ONNX export failed ({reason or 'killed'}): mend that and run the command again")
            raise UnsupportedError(reason.replace(f"{scratch}/in", backbone.config.model_type))
        model = onnx.load(f"{scratch}/out/model.onnx", load_external_data=False)
        _take_trees(model.graph)
        graph_map = _strip_matrices(model.graph, backbone, f"{scratch}/out")
    (target / GRAPH).write_bytes(model.SerializeToString())
    (target / GRAPH_MAP).write_text(graph_map.model_dump_json(), encoding="utf-8")


def _take_trees(graph: onnx.GraphProto) -> None:
    """Feed the attention our positions and mask, and compute logits only where they are wanted."""
    attention = [node for node in graph.node if node.op_type == "GroupQueryAttention"]
    head = graph.node[-1]
    if not attention or head.op_type != "MatMulNBits" or head.input[0] != "hidden_states":
        raise UnsupportedError("its graph has another shape than a Llama's")
    if any(not one.name.startswith(("inputs_embeds", "attention_mask", "past_key_values")) for one in graph.input):
        raise UnsupportedError("its graph has other inputs than a Llama's")
    for node in attention:
        node.input[9:11] = ["positions", "bias"]
    head.input[0] = "wanted_states"
    graph.node.insert(-1, helper.make_node("Gather", ["hidden_states", "wanted"], ["wanted_states"], axis=1))
    graph.input.extend(
        [
            helper.make_tensor_value_info("positions", TensorProto.INT64, [1, "sequence_length"]),
            helper.make_tensor_value_info(
                "bias", TensorProto.FLOAT, [1, 1, "sequence_length", "total_sequence_length"]
            ),
            helper.make_tensor_value_info("wanted", TensorProto.INT64, ["wanted_length"]),
        ]
    )
    next(output for output in graph.output if output.name == "logits").type.tensor_type.shape.dim[
        1
    ].dim_param = "wanted_length"


def _strip_matrices(graph: onnx.GraphProto, backbone: Any, data_folder: str) -> GraphMap:
    """Take out the matrices, which `prepare` makes from the backbone. All else goes into the graph itself."""
    names = {tensor: name for name, tensor in backbone.named_parameters()}
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    matrices = []
    for node in graph.node:
        if node.op_type != "MatMulNBits":
            continue
        if node.output[0] == "logits":
            sources = [names[backbone.get_output_embeddings().weight]]
        else:
            module = re.sub(r"\.MatMul\..*", "", node.input[1]).replace(".attn.", ".self_attn.")
            sources = [f"{module}.weight"]
            layer, _, projection = module.rpartition(".")
            if projection in _FUSED and sources[0] not in names.values():
                sources = [f"{layer}.{part}_proj.weight" for part in _FUSED[projection]]
        if not set(sources) <= set(names.values()):
            raise UnsupportedError(f"it has no tensor {sources[0]}")
        matrices.append(Matrix(sources=sources))
        for name in node.input[1:3]:
            graph.initializer.remove(tensors.pop(name))
    for name, tensor in tensors.items():
        if tensor.data_location == TensorProto.EXTERNAL:
            load_external_data_for_tensor(tensor, data_folder)
        values = numpy_helper.to_array(tensor)
        if name in ("cos_cache", "sin_cache"):
            values = np.resize(values, (ROTARY_ROWS, values.shape[1]))
        tensor.CopyFrom(numpy_helper.from_array(values, name))
    del graph.value_info[:]
    config = backbone.config
    heads = config.num_attention_heads
    return GraphMap(
        embeddings=names[backbone.get_input_embeddings().weight],
        matrices=matrices,
        cache_shape=(
            getattr(config, "num_key_value_heads", heads),
            getattr(config, "head_dim", config.hidden_size // heads),
        ),
    )
