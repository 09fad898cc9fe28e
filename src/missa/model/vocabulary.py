"""The backbone's tokens, and ours after them."""

from collections.abc import Iterable
from itertools import groupby

from tokenizers import Tokenizer

from missa.task import Task
from missa.text.placeholders import escape, pieces


def added_tokens(task: Task) -> list[str]:
    return [
        "<start>",
        "<sep>",
        "<end>",
        *(f"<intent:{intent}>" for intent in task.intents),
        *(f"<slot:{slot}>" for slot in task.slots),
        *(f"{{{name}}}" for name in task.placeholders),
    ]


class Vocabulary:
    """Our tokens are unknown to the tokenizer, so no text can ever spell one."""

    def __init__(self, tokenizer: Tokenizer, base_size: int, task: Task) -> None:
        tokenizer.encode_special_tokens = True  # "<|endoftext|>" in a message is plain text too
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self.tokenizer = tokenizer
        self.base_size = base_size
        self.added = added_tokens(task)
        ids = iter(range(base_size, base_size + len(self.added)))
        self.start, self.sep, self.end = next(ids), next(ids), next(ids)
        self.intents = {intent: next(ids) for intent in task.intents}
        self.slots = {slot: next(ids) for slot in task.slots}
        self.placeholders = {name: next(ids) for name in task.placeholders}
        # Some embedding tables have spare rows beyond the tokenizer's.
        self.unspeakable = [*tokenizer.get_added_tokens_decoder(), *range(tokenizer.get_vocab_size(), base_size)]

    def encode(self, masked: str) -> list[int]:
        ids: list[int] = []
        for plain, name in pieces(" " + " ".join(masked.split())):
            if plain := plain.rstrip():
                ids += self.tokenizer.encode(plain, add_special_tokens=False).ids
            if name:
                ids.append(self.placeholders[name])
        return ids

    def decode(self, ids: Iterable[int]) -> str:
        """Masked text; our structural tokens appear by name."""
        text = ""
        for ours, run in groupby(ids, key=lambda token: token >= self.base_size):
            if ours:
                text += "" if text.endswith(("(", ' "', "“")) else " "
                text += " ".join(self.added[token - self.base_size] for token in run)
            else:
                words = escape(self.tokenizer.decode(list(run)))
                # Some tokenizers drop the space before the first word.
                text += f" {words}" if words[:1].isalnum() else words
        return " ".join(text.split())
