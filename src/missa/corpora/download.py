"""Published corpora: read from `MISSA_DATA`, or downloaded once and checked by hash."""

import os
import shutil
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from missa.errors import MissaError
from missa.files import home, sha256, whole


@dataclass(frozen=True)
class Published:
    path: str  # under MISSA_DATA
    sha256: str
    urls: tuple[str, ...]  # the publisher first, then mirrors


def local_data() -> Path | None:
    folder = os.environ.get("MISSA_DATA")
    return Path(folder).expanduser() if folder else None


def fetch(file: Published) -> Path:
    data = local_data()
    path = (data or home() / "corpora") / file.path
    if not path.is_file():
        if data:
            raise MissaError(f"{path} is missing: put it there, or unset MISSA_DATA to have it downloaded")
        _download(file, path)
    if sha256(path) != file.sha256:
        raise MissaError(f"{path} is not the published file: replace it with {file.urls[-1]}")
    return path


def _download(file: Published, path: Path) -> None:
    problem = ""
    for url in file.urls:
        try:
            with whole(path) as new:
                with urlopen(url, timeout=30) as response, new.open("wb") as out:
                    shutil.copyfileobj(response, out)
                if sha256(new) != file.sha256:
                    raise OSError("its SHA-256 is not the expected one")
            return
        except (OSError, HTTPException) as error:
            problem = f"{url}: {error}"
    raise MissaError(f"cannot download {problem}; try again, or set MISSA_DATA to a folder with {file.path}")
