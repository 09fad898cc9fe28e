"""Where things are kept, and how they are read and written whole."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path

from missa.errors import MissaError


def home() -> Path:
    """The folder for prepared models and downloaded corpora."""
    return Path(os.environ.get("MISSA_HOME") or user_data_path("missa", appauthor=False)).expanduser()


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise MissaError(f"{path} is not UTF-8 text: save it again as UTF-8") from error
    except OSError as error:
        raise MissaError(f"cannot read {path}: {error.strerror}; check the path") from error


@contextmanager
def whole(target: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or folder, which becomes `target` only if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{target.name}-", dir=target.parent))
    try:
        yield scratch / "new"
        if target.is_dir():
            target.rename(scratch / "old")
        (scratch / "new").replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
