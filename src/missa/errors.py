"""Errors that a user can mend. Each is one line that names the cause and the fix."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

TRAIN_EXTRA = {"torch", "transformers", "peft", "accelerate", "onnx", "onnxruntime_genai"}


class MissaError(Exception):
    """Bad input, a bad file or a missing resource."""


def unknown(what: str, value: object, valid: Collection[str]) -> str:
    """Name a bad value, the valid ones and the likeliest among them."""
    close = get_close_matches(str(value), valid, n=1)
    hint = f" (did you mean {close[0]!r}?)" if close else ""
    return f"unknown {what} {value!r}{hint}; use one of: {', '.join(valid)}"


@contextmanager
def needs_train_extra(purpose: str) -> Iterator[None]:
    """Wrap imports that only the `train` extra satisfies."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in TRAIN_EXTRA:
            raise
        raise MissaError(
            f"{purpose} needs the train extra ({error.name} is missing): "
            'run pip install ".[train]" in the missa checkout'
        ) from error
