"""Blind rating of replies from `missa arena --transcripts`.

python benchmarks/blind.py sheet TRANSCRIPTS... > sheet.txt      shuffled conversations, with no system named
python benchmarks/blind.py score TRANSCRIPTS... < ratings.txt    lines of `ITEM sense=0|1 again=0|1`
"""

import json
import random
import sys
from collections import defaultdict
from pathlib import Path

from missa.evaluation.estimates import ratio

INSTRUCTIONS = """\
Each conversation has a caller (CALLER) and someone answering him. The caller's turns may be a recording that ignores
the answers: do not hold that against an answer. Rate each numbered answer on two things.
sense=1 if it makes sense as an ordinary, perhaps slow or confused, person's answer to the caller's turn just before it.
sense=0 if it is off the point, garbled, contradicts itself or that turn, or speaks as the caller or as an assistant.
again=1 if it asks for a detail (name, number, address, site, account) that the caller has already given. Reading a
detail back, or asking for a missing part of it, is not that.
Write one line for each answer: `ITEM sense=0|1 again=0|1`.
"""


def main():
    action, *paths = sys.argv[1:]
    bouts = [(path, json.loads(line)) for path in paths for line in Path(path).read_text().splitlines()]
    random.Random(0).shuffle(bouts)
    if action == "sheet":
        print(INSTRUCTIONS)
        for number, (_, bout) in enumerate(bouts, 1):
            print(
                f"== Conversation {number}"
                + (f" (answering this message: {bout['context']})" if bout["context"] else "")
            )
            for turn, (heard, said) in enumerate(zip(bout["heard"], bout["said"], strict=True), 1):
                print(f"CALLER: {' '.join(heard.split())}\n{number}.{turn}: {said}")
        return
    marks = defaultdict(list)
    for item, sense, again in (line.split() for line in sys.stdin if line.strip()):
        marks[int(item.partition(".")[0])].append((sense == "sense=1", again == "again=1"))
    groups = defaultdict(list)
    for number, rated in marks.items():
        path, bout = bouts[number - 1]
        for callers in (Path(path).stem, "all"):
            groups[callers, bout["system"]].append(rated)
    print("| Callers | System | Makes sense | Asks again |\n|---|---|---|---|")
    for (callers, system), dialogs in sorted(groups.items()):
        figures = (ratio([(sum(mark[column] for mark in rated), len(rated)) for rated in dialogs]) for column in (0, 1))
        print(f"| {callers} | {system} | {' | '.join(figure.describe() for figure in figures)} |")


if __name__ == "__main__":
    main()
