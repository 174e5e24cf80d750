"""What a release offered still works. `formats/surface-K.txt` lists what release K added."""

import json
import pickle
import warnings
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
import surface

import proofcheck

FORMATS = Path(__file__).parent / "formats"


@pytest.mark.parametrize("listed", sorted(FORMATS.glob("surface-*.txt")), ids=lambda f: f.name)
def test_every_released_name_parameter_and_flag_is_still_there(listed):
    pytest.importorskip("sklearn")
    assert set(listed.read_text().splitlines()) - set(surface.lines()) == set()


@pytest.mark.parametrize("name", ["every-key.toml", "functions.py"])
def test_a_stored_claims_file_gets_the_verdicts_and_fields_that_it_got(cli, name):
    file = FORMATS / "claims-1" / name
    stored = json.loads(file.with_suffix(".json").read_text())["results"]
    found = cli("check", file, "--json").json["results"]
    for then, now in zip(stored, found, strict=True):
        assert then.keys() <= now.keys()
        assert then.get("counterexample", {}).keys() <= now.get("counterexample", {}).keys()
        for field in "id", "verdict", "sizes", "rows":
            assert now.get(field) == then.get(field)


def test_released_estimators_unpickle_and_predict_as_they_did():
    exceptions = pytest.importorskip("sklearn.exceptions")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", exceptions.InconsistentVersionWarning)
        X, fitted = pickle.loads((FORMATS / "estimators-1.pickle").read_bytes())
    assert len(fitted) == 7
    for model, predictions in fitted.values():
        assert model.predict(np.array(X)).tolist() == predictions


def test_the_version_is_the_installed_one(cli):
    assert proofcheck.__version__ == version("multilabel-proofcheck")
    assert cli("--version").out == f"proofcheck {proofcheck.__version__}\n"
