"""`python -S -m kernel PATH...` exits with 0 if all are valid, 1 if not, 2 if one is unreadable."""

import sys
from pathlib import Path

from . import Rejected, verify


def main(paths: list[str]) -> int:
    if not paths or paths[0] in ("-h", "--help"):
        print("usage: python -S -m kernel FILE_OR_FOLDER...", file=sys.stderr)
        return 2
    status = 0
    for path in [
        file for given in paths for file in sorted(Path(given).glob("*.json")) or [Path(given)]
    ]:
        try:
            report = f"{path}: verified: {verify(path.read_bytes())}"
        except Rejected as error:
            report, status = f"{path}: REJECTED: {error}", max(status, 1)
        except OSError as error:
            report, status = f"{path}: cannot be read: {error.strerror}", 2
        print(report.encode("ascii", "backslashreplace").decode())  # safe on any terminal
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
