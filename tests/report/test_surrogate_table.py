"""The default report's table of surrogates, on a few of its cells."""

import json
import re

from proofcheck.report import build
from proofcheck.surrogates import table

CELLS = [
    ("hinge", "hamming", (2,)),
    ("zlpr", "f1", (2,)),
    ("lsep", "rank", (2,)),
    ("softmax", "rank", (2,)),
]


def test_each_answer_links_to_a_valid_certificate(cli, tmp_path, monkeypatch):
    whole = build.atlas
    monkeypatch.setattr(table, "pairs", lambda: CELLS)
    monkeypatch.setattr(build, "claims", list)
    monkeypatch.setattr(
        build, "atlas", lambda **options: whole(**options, rules=["br"], losses=["hamming"])
    )
    assert cli("report", "--out", tmp_path, "--jobs=1").status == 0
    cells = json.loads((tmp_path / "results.json").read_text())["surrogates"]
    assert [x["verdict"] for x in cells] == ["verified", "refuted", "undecided", "verified"]
    links = re.findall(
        r'href="(certificates/consistency[^"]*)">(\w+)', (tmp_path / "index.html").read_text()
    )
    assert [answer for _, answer in links] == ["yes", "no", "yes"]
    assert cli("verify", *(tmp_path / file for file, _ in links)).status == 0
