"""Reading 20 labels: time should follow the rows, and memory the distinct labelsets."""

import random
import tempfile
from pathlib import Path

from measuring import compare

from proofcheck.data.sources import read_labels

NAMES = [f"y{i}" for i in range(20)]
FORMATS = {
    "csv": (",".join(NAMES), lambda y: ",".join(map(str, y))),
    "arff": (
        "\n".join(
            ["@relation 'r: -C 20'", *(f"@attribute {name} {{0,1}}" for name in NAMES), "@data"]
        ),
        lambda y: ",".join(map(str, y)),
    ),
    "libsvm": ("", lambda y: ",".join(str(i) for i, bit in enumerate(y) if bit) + " 1:0.5"),
}


def written(folder, kind, rows):
    (header, line), rng = FORMATS[kind], random.Random(0)
    labelsets = [line([int(rng.random() < 0.2) for _ in NAMES]) + "\n" for _ in range(1000)]
    with (path := Path(folder) / f"{rows}.{kind}").open("w") as file:
        file.write(header + "\n")
        file.writelines(rng.choice(labelsets) for _ in range(rows))
    return path


def read(path):
    return f"{len(read_labels(path).distribution.masses)} labelsets"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for kind in FORMATS:
            compare([(kind, rows, read, written(folder, kind, rows)) for rows in (10**5, 10**6)])
