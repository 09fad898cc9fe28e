"""The state of a run on disk, always whole, so that a kill at any moment loses only a few steps."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import nn

from missa.errors import MissaError
from missa.files import whole


@dataclass
class Progress:
    recipe: str  # a hash of the settings and the data
    epoch: int = 0
    batch: int = 0
    seconds: float = 0.0
    tokens: int = 0
    history: list[dict[str, Any]] = field(default_factory=list)  # dev scores by epoch
    guesses: dict[str, list[str]] = field(default_factory=dict)  # the model's labels for unlabelled sentences


def save(path: Path, progress: Progress, network: nn.Module, optimizer: torch.optim.Optimizer) -> None:
    tensors = {name: tensor.detach() for name, tensor in network.named_parameters() if tensor.requires_grad}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{key}": value for key, value in state.items()}
    with whole(path) as new:
        save_file(tensors, new, metadata={"progress": json.dumps(asdict(progress))})


def restore(path: Path, recipe: str, network: nn.Module, optimizer: torch.optim.Optimizer) -> Progress:
    if not path.exists():
        return Progress(recipe)
    with safe_open(path, "pt") as file:
        progress = Progress(**json.loads(file.metadata()["progress"]))
        if progress.recipe != recipe:
            raise MissaError(
                f"{path.parent} holds an unfinished run with other settings or data: "
                "delete that folder to start again, or choose another --out"
            )
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
    network.load_state_dict(tensors, strict=False)
    state: dict[int, dict[str, torch.Tensor]] = {}
    for name, tensor in tensors.items():
        if name.startswith("optimizer/"):
            _, index, key = name.split("/")
            state.setdefault(int(index), {})[key] = tensor
    optimizer.load_state_dict({"state": state, "param_groups": optimizer.state_dict()["param_groups"]})
    return progress
