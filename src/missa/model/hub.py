"""The backbone's weight files, from a folder or from the Hugging Face hub."""

import json
import sys
from pathlib import Path

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError

from missa.errors import MissaError

_SINGLE = "model.safetensors"
_INDEX = "model.safetensors.index.json"


def weight_files(backbone: str, revision: str | None) -> list[Path]:
    if Path(backbone).is_absolute():
        if files := sorted(Path(backbone).glob("*.safetensors")):
            return files
        raise MissaError(f"the backbone's weights are no longer in {backbone}: put that folder back")
    try:
        try:
            return [_fetch(backbone, revision, _SINGLE)]
        except EntryNotFoundError:
            shards = json.loads(_fetch(backbone, revision, _INDEX).read_bytes())["weight_map"].values()
            return [_fetch(backbone, revision, shard) for shard in sorted(set(shards))]
    except Exception as error:  # the hub passes on its HTTP library's errors, which share no base with its own
        reason = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise MissaError(
            f"cannot download {backbone} ({reason}): check the network and the free disk space, and try again"
        ) from error


def _fetch(backbone: str, revision: str | None, name: str) -> Path:
    if isinstance(cached := try_to_load_from_cache(backbone, name, revision=revision), str):
        return Path(cached)
    size = get_hf_file_metadata(hf_hub_url(backbone, name, revision=revision)).size or 0
    print(f"Downloading {backbone}: {size / 1e6:.0f} MB, once.", file=sys.stderr)
    return Path(hf_hub_download(backbone, name, revision=revision))
