"""A task and backbones small enough to train in seconds."""

import random

from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

TASK = """\
format: 1
name: tiny
on_task_intents: [ask, give]
roles: {ask: ask, give: give}
slots: [others, name, phone]
facts:
  name: {one_of: [Pat], slots: [name]}
theirs: {phone: phone}
personas:
  calm: {manner: calm}
goals:
  - {slot: phone, kinds: [phone], words: your number}
rules: {foreign_value: , already_known: }
fallback: ["Pardon?", "Go on."]
replying: {max_tokens: 24}
window: 128
corpora:
  labelled: {source: labelled.txt}
  unlabelled: {source: unlabelled.txt, held_out: 0}
training:
  backbone: backbone
  tuning: full
  epochs: 6
  learning_rate: 0.003
  head_learning_rate: 0.003
  batch_tokens: 128
  distractor_share: 0.5
"""
EXCHANGES = [
    ("[greeting/others] Hello there.", "[greeting/others] Good morning."),
    ("[ask/name] What is your name?", "[give/name] I am {my_name}."),
    ("[thanking/others] Thank you kindly.", "[hold/others] One moment. [ask/phone] What is your number?"),
    ("[give/phone] Call {phone:202 555 0143}.", "[thanking/phone] Thanks for that."),
]


def write_task(folder):
    rng = random.Random(0)

    def dialogs(count, labelled):
        lines = []
        for _ in range(count):
            for exchange in rng.choices(EXCHANGES, k=rng.randrange(3, 9)):
                for speaker, text in zip(("them", "us"), exchange, strict=True):
                    words = [word for word in text.split() if labelled or not word.startswith("[")]
                    lines.append(f"{speaker}: {' '.join(words)}")
            lines.append("---")
        return "\n".join(lines)

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "task.yaml").write_text(TASK)
    (folder / "labelled.txt").write_text(dialogs(24, True))
    (folder / "unlabelled.txt").write_text(dialogs(4, False))
    write_backbone(folder / "backbone", "llama")
    return folder


def make_tokenizer():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=400,
        special_tokens=["<|endoftext|>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([text for exchange in EXCHANGES for text in exchange], trainer)
    return tokenizer


def make_backbone(kind, size=400):
    import torch
    import transformers

    ends = {"initializer_range": 0.1, "vocab_size": size, "bos_token_id": 0, "eos_token_id": 0}
    llama = {"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 4}
    gpt = {"n_embd": 32, "n_layer": 1, "n_head": 2, "n_positions": 256}
    config = {
        "llama": lambda: transformers.LlamaConfig(**llama, **ends, num_key_value_heads=2, tie_word_embeddings=True),
        "qwen2": lambda: transformers.Qwen2Config(**llama, **ends, num_key_value_heads=2),
        "gpt2": lambda: transformers.GPT2Config(**gpt, **ends),
        "gpt": lambda: transformers.OpenAIGPTConfig(**gpt, **ends),
    }[kind]()
    torch.manual_seed(0)
    return transformers.AutoModelForCausalLM.from_config(config).eval()


def write_backbone(folder, kind):
    import transformers

    tokenizer = make_tokenizer()
    make_backbone(kind, tokenizer.get_vocab_size()).save_pretrained(folder)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token="<|endoftext|>").save_pretrained(folder)
    return folder
