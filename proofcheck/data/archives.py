"""The reader of NumPy's files, which chooses among the arrays of an npz. It never unpickles."""

import re
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from proofcheck.errors import unknown_name
from proofcheck.files import read_bytes

from .arrays import array_grid
from .formats import library_errors
from .grid import Grid, text_of
from .options import Options
from .reading import ReadingLog, listed

Arrays = dict[str, Any]  # one that holds pickled objects is None

_LABELS = re.compile(r"(?i)y|labels")
_OTHER_LABELS = re.compile(r"(?i)y_?(true|test|val)|(true_)?labels?|label_ids|targets?|truth|gold")
_SCORES = re.compile(r"(?i)p|y_?hat|.*(prob|score|pred|logit|output).*")
_FEATURES = re.compile(r"(?i)x(_.*)?|.*(feature|embedding|input|image).*")
_NAMES = re.compile(r"(?i)classes_?|(label_|class_)?names|labels|columns")
_IDS = re.compile(r"(?i)(.*_)?ids?")


def labels_grid(path: Path, options: Options) -> Grid:
    return numpy_grid(path, options.array, _array_of_labels, array_grid)


def numpy_grid(
    path: Path,
    name: str | None,
    choose: Callable[[Arrays, ReadingLog], str],
    as_grid: Callable[[Any, ReadingLog], Grid],
) -> Grid:
    """Read the array of this name, or else the one that `choose` returns, if there are several."""
    log = ReadingLog(path, "NumPy", "row")
    arrays = _load(path)
    if len(arrays) == 1:
        (name,) = arrays
    else:
        if (name := name or choose(arrays, log)) not in arrays:
            raise log.error(None, str(unknown_name("array", name, arrays)))
        log.notes.append(f"the array {name!r} of {listed(list(arrays))}")
    if (array := arrays.pop(name)) is None:
        advice = "save numbers with numpy.save, or a sparse matrix with scipy.sparse.save_npz"
        raise log.error(None, f"it holds pickled objects, which are never opened; {advice}")
    return _with_names_and_ids(as_grid(array, log), arrays)


def array_of_scores(arrays: Arrays, log: ReadingLog, are_logits: bool) -> str:
    """Choose by content and then by name. An array of bits is never taken for scores."""
    floats = {k: a for k, a in arrays.items() if a is not None and a.dtype.kind == "f" and a.size}
    most = min(max((a.ndim for a in floats.values()), default=0), 2)
    scores = [
        k for k, a in floats.items() if a.ndim >= most > 0 and not np.isin(a, (-1, 0, 1)).all()
    ]
    scores = [name for name in scores if not _FEATURES.fullmatch(name)]
    for narrower in (
        _SCORES.fullmatch,
        lambda name: ("logit" in name.lower()) == are_logits,
        lambda name: (floats[name].min() < -0.01 or floats[name].max() > 1.01) == are_logits,
        _LABELS.fullmatch,
    ):
        scores = list(filter(narrower, scores)) or scores
    if len(scores) != 1:
        cause = f"{listed(scores)} could each be" if scores else "none of them looks like"
        arrays_held = f"it holds the arrays {listed(list(arrays))}"
        raise log.error(None, f"{arrays_held}, and {cause} the scores; name one with --array")
    if not _SCORES.fullmatch(name := scores[0]) and not _LABELS.fullmatch(name):
        log.warn_once(None, f"the array {name!r} is taken as the scores; --array names another")
    return name


def _array_of_labels(arrays: Arrays, log: ReadingLog) -> str:
    matrices = [name for name, array in arrays.items() if array is None or not _is_text(array)]
    for pattern in _LABELS, _OTHER_LABELS:
        if len(names := list(filter(pattern.fullmatch, matrices))) == 1:
            return names[0]
    cause = f"it holds the arrays {listed(list(arrays))}"
    raise log.error(None, f"{cause}; save the labels alone, or call them Y")


def _load(path: Path) -> Arrays:
    content = BytesIO(read_bytes(path))
    with library_errors(path, "NumPy data"):
        found = _unless_pickled(lambda: np.load(content, allow_pickle=False))
        if found is None or isinstance(found, np.ndarray):
            return {"": found}
        if not {"format", "shape", "data"} <= set(found.files):
            return {name: _unless_pickled(partial(found.get, name)) for name in found.files}
        content.seek(0)
        if hasattr(matrix := sparse.load_npz(content), "check_format"):
            matrix.check_format(full_check=True)  # SciPy otherwise trusts the indices
        return {"": matrix}


def _unless_pickled(load: Callable[[], Any]) -> Any:
    try:
        return load()
    except ValueError as error:
        if "allow_pickle" not in str(error):
            raise
        return None


def _with_names_and_ids(grid: Grid, others: Arrays) -> Grid:
    """Add the labels' names and the rows' ids, if the archive keeps them in arrays of their own."""
    lists = {name: array for name, array in others.items() if array is not None and array.ndim == 1}
    ids = {k: a for k, a in lists.items() if _IDS.fullmatch(k) and len(a) == len(grid.lines)}
    for name, array in lists.items():
        if _NAMES.fullmatch(name) and _is_text(array) and len(array) == len(grid.names or ()):
            grid = grid._replace(names=list(map(text_of, array)))
    return grid._replace(own_keys=lambda: {name: list(map(text_of, a)) for name, a in ids.items()})


def _is_text(array: Any) -> bool:
    return bool(array.dtype.kind == "U" and array.ndim == 1)
