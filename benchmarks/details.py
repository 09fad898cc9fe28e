"""The share of cases whose details come out exactly right: python benchmarks/details.py [CASES]

The default cases were model-written without sight of the extractor. Do not tune on them.
"""

import json
import sys
from pathlib import Path

from missa.evaluation.estimates import share
from missa.text.details import Collector


def is_right(case):
    collector = Collector()
    for turn in case["turns"]:
        collector.hear(turn)
    return all(
        sorted(one.value.lower() for one in collector.details if one.kind == kind) == sorted(map(str.lower, values))
        for kind, values in case["details"].items()
    )


def main():
    path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_suffix(".jsonl")
    results = [is_right(json.loads(line)) for line in path.read_text(encoding="utf-8").splitlines()]
    print(f"{sum(results)} right: {share(sum(results), len(results)).describe()}")


if __name__ == "__main__":
    main()
