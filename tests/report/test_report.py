import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial
from html.parser import HTMLParser
from pathlib import Path

import pytest

import proofcheck
from proofcheck.checking import Source
from proofcheck.formulas.typeset import as_latex
from proofcheck.model.question import pose
from proofcheck.papers import index
from proofcheck.progress import Clock
from proofcheck.prover import atlas
from proofcheck.report import build, layout
from proofcheck.views.blocks import InlineMath, words_of
from proofcheck.views.figures import typeset
from proofcheck.views.sentences import with_formulas
from proofcheck.worstcase.supremum import certify

FORMATS = Path(__file__).parents[1] / "formats"
NAMES = ["<script>", "=1+1", "a_b%", r"\input{x}$ #|é字"]


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.text, self.attributes = set(), "", []
        self.feed((folder / "index.html").read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def broken_links(folder):
    """In the HTML and in the Markdown. Nothing may lead outside the folder."""
    attributes, markdown = Page(folder).attributes, (folder / "report.md").read_text()
    found = [
        (
            [value for name, value in attributes if name in ("src", "href")],
            [value for name, value in attributes if name == "id"],
        ),
        (re.findall(r"(?<!\\)\]\((.*?)\)", markdown), re.findall('<a id="(.*?)"', markdown)),
    ]
    assert all(len(set(anchors)) == len(anchors) for _, anchors in found)
    return [
        target
        for targets, anchors in found
        for target in targets
        if not (target.startswith("data:") or target[1:] in anchors or (folder / target).is_file())
    ]


def saved_with_odd_names(cli, folder):
    (folder / "y.csv").write_text(",".join(NAMES) + "\n1,1,1,1\n0,0,1,0\n1,1,0,1\n")
    saved = cli("evaluate", folder / "y.csv", "--rule=br", "--json").out
    (folder / "saved.json").write_text(saved)
    return folder / "saved.json"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(cli, tmp_path):
    subjects = "theorem-4.4", "lemma-3.3", "lemma-3.4", saved_with_odd_names(cli, tmp_path)
    assert cli("report", *subjects, "--out", tmp_path / "out", "--jobs=1").status == 0
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "report.tex"]
    assert subprocess.run(command, cwd=tmp_path / "out", capture_output=True).returncode == 0


@pytest.mark.slow
def test_a_report_is_self_contained_and_can_be_checked_again(cli, tmp_path):
    ids = "theorem-4.4", "lemma-3.3", "rank-loss-definition"
    outcome = cli("report", *ids, "--out", tmp_path, "--jobs=1", "--json")
    assert (outcome.status, outcome.json["verdicts"]) == (0, {"proved": 1, "refuted": 2})
    page = Page(tmp_path)
    assert broken_links(tmp_path) == []
    assert page.text.index("Refuted as printed") < page.text.index("proofcheck check theorem-4.4")
    assert "text extracted" in page.text
    figures = re.findall(r"\]\((figures/.*)\)", (tmp_path / "report.md").read_text())
    assert [(tmp_path / figure).exists() for figure in figures] == [True, True]

    command = [sys.executable, *layout.RECHECK.split()[1:]]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
    forged = tmp_path / "certificates/clr-f1-n4.json"
    forged.write_text(forged.read_text().replace('"upper": "18/25"', '"upper": "17/25"'))
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 1

    (tmp_path / "certificates/mine.txt").write_text("kept")
    assert cli("report", "spearman-formula", "--out", tmp_path).status == 0
    assert [file.name for file in (tmp_path / "certificates").iterdir()] == ["mine.txt"]


@pytest.fixture
def small_atlas(monkeypatch):
    small = partial(atlas.atlas, range(2, 5), ["br", "rpc-hard"], ["subset", "coverage"])
    monkeypatch.setattr(build, "atlas", small)


def test_each_certificate_has_a_link_and_a_command_that_checks_it(cli, tmp_path, small_atlas):
    ids = "subset-regret-of-br", "lemma-3.3", "lemma-3.4", "loss-sandwich"
    assert cli("report", *ids, "--atlas", "--jobs=1", "--out", tmp_path).status == 0
    page, files = Page(tmp_path), {f"certificates/{f.name}" for f in tmp_path.glob("cert*/*")}
    assert broken_links(tmp_path) == []
    assert files <= {value for name, value in page.attributes if name == "href"}
    commands = re.findall(r"python (-S -m kernel certificates/\S+?\.json)", page.text)
    assert {command.split()[-1] for command in commands} == files
    done = subprocess.run([sys.executable, *commands[0].split()], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout.count(b": proved: ")) == (0, 1)
    html = (tmp_path / "index.html").read_text()
    assert '<a href="#lemma-3.3">Lemma 3.3</a>' in html
    assert html.count('<section class="fold" id=') == html.count("</section>") > 6
    assert '<a href="#atlas-br-subset">br under subset loss</a>' in html
    assert '<a href="#subset-regret-of-br">' in html.partition('id="atlas-br-subset"')[2]
    for words in "binary relevance", "Approached without a tie: yes", "The source takes this step":
        assert words in page.text
    assert "classifier chain" not in page.text


def test_an_atlas_cell_shows_the_bounds_of_the_file_that_it_links_to(cli, tmp_path, monkeypatch):
    hasty = partial(atlas.atlas, [3], ["clr"], ["f1"], splits=0, proofs=False)
    monkeypatch.setattr(build, "atlas", hasty)
    (file := tmp_path / "mine.toml").write_text(
        '[source]\nkey = "mine"\ntitle = "Notes"\n[[claim]]\nid = "a"\nrule = "clr"\n'
        'loss = "f1"\nrelation = ">="\nbound = "2/3"\nsizes = [3]\n'
    )
    assert cli("report", file, "--atlas", "--jobs=1", "--out", tmp_path / "out").status == 0
    (cell,) = json.loads((tmp_path / "out/results.json").read_text())["atlas"][0]["results"]
    claim = json.loads((tmp_path / "out/certificates" / cell["certificate"]).read_text())["claim"]
    assert (cell["lower"], cell["upper"]) == (claim["lower"], claim["upper"]) == ("2/3", "2/3")


def test_a_saved_freedom_from_ties_is_not_believed(cli, tmp_path):
    (tmp_path / "own.py").write_text("def rule(P):\n    return [P.marginal(0) >= 0.3, 0]\n")
    asked = f"{tmp_path}/own.py:rule", "fp", "--n=2", "--given=marginal <= 0.3"
    saved = cli("regret", *asked, "--json").json
    assert not saved["results"][0]["tie_free"]
    saved["results"][0]["tie_free"] = True
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    outcome = cli("report", tmp_path / "saved.json", "--out", tmp_path / "out")
    assert (outcome.status, "tie-free, which its certificate" in outcome.err) == (2, True)


@pytest.mark.slow
def test_two_runs_give_the_same_bytes(tmp_path):
    for seed in "12":
        command = [
            "-m",
            "proofcheck",
            "report",
            "loss-sandwich",
            "lemma-3.1",
            "subset-regret-of-br",
        ]
        options = {"env": os.environ | {"PYTHONHASHSEED": seed}, "capture_output": True}
        subprocess.run([sys.executable, *command, "--jobs=1", "--out", tmp_path / seed], **options)
    first, second = (
        {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.*")}
        for folder in (tmp_path / "1", tmp_path / "2")
    )
    assert b"image/svg" in first[Path("index.html")]
    assert [name for name in first | second if first.get(name) != second.get(name)] == []


def test_a_users_claims_get_theorems_and_the_command_that_checks_them(cli, tmp_path):
    (file := tmp_path / "my notes.toml").write_text(
        '[source]\nkey = "mine"\ntitle = "Notes"\n[[claim]]\nid = "top"\nrule = "top:1"\n'
        'loss = "hamming"\nrelation = "<="\nbound = "(2*n - 2)/(2*n)"\n'
    )
    assert cli("report", file, "--out", tmp_path / "out").status == 0
    assert f"proofcheck check '{file}'" in Page(tmp_path / "out").text
    theorems = (tmp_path / "out/theorems.tex").read_text()
    assert f"proofcheck {proofcheck.__version__}" in theorems
    assert "\\begin{theorem}[mine/top]\nFor every $n \\geq 2$, the" in theorems
    assert "is at most $\\frac{2 n - 2}{2 n}$.\n\\end{theorem}" in theorems


@pytest.fixture
def saved_own_rule(cli, tmp_path):
    rule = f"{FORMATS.parents[1]}/examples/rules.py:at_least_one"
    command = ["regret", rule, "hamming", "--bound", "1/2", "--n", "2", "--splits", "7"]
    (tmp_path / "saved.json").write_text(cli(*command, "--json").out)
    return tmp_path / "saved.json", shlex.join(["proofcheck", *command])


def test_a_saved_bound_without_ties_does_not_pass_for_the_worst_case(cli, tmp_path, saved_own_rule):
    rule = "rules.py:at_least_one"
    saved = json.loads(saved_own_rule[0].read_text())
    question = pose(f"{FORMATS.parents[1]}/examples/{rule}", "hamming", 2)
    worst = certify(replace(question, ties="excluded"), Clock())
    saved["results"][0] |= worst.to_json() | {"certificate_text": worst.certificate}
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    outcome = cli("report", tmp_path / "saved.json", "--out", tmp_path / "out")
    assert (outcome.status, "another statement" in outcome.err) == (2, True)


def test_an_own_rules_certificate_is_shipped_with_the_whole_command(cli, tmp_path, saved_own_rule):
    file, command = saved_own_rule
    assert cli("report", file, "--out", tmp_path / "out").status == 0
    assert command in Page(tmp_path / "out").text
    assert "decision tree given for" in cli("verify", tmp_path / "out/certificates").out


@pytest.mark.parametrize(
    ("old", "cause"), [('"upper": "1/2"', "another statement"), (r"\"upper\": \"1/2", "rejected")]
)
def test_an_own_rules_saved_bound_is_not_believed(cli, tmp_path, saved_own_rule, old, cause):
    file, _ = saved_own_rule
    file.write_text(file.read_text().replace(old, old.replace("1/2", "1/3")))
    outcome = cli("report", file, "--out", tmp_path / "out")
    assert (outcome.status, cause in outcome.err) == (2, True)


@pytest.mark.filterwarnings("default")
def test_a_missing_extra_is_a_warning_to_the_maker_and_not_a_verdict(cli, tmp_path, monkeypatch):
    monkeypatch.delattr(proofcheck, "learners", raising=False)
    for name in [name for name in sys.modules if name.startswith("proofcheck.learners")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "sklearn", None)
    (id, *_) = (c.id for c in proofcheck.claims() if c.method.__module__.endswith("trained"))
    outcome = cli("report", id, "--out", tmp_path)
    assert (outcome.status, "pip install" in outcome.err) == (0, True)
    assert (
        "not run" in Page(tmp_path).text,
        "undecided" in Page(tmp_path).text.partition("Made by")[2],
    ) == (True, False)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("2*n/(3*(n + 1))", "2n/(3(n + 1))"),
        ("floor(n^2/4)/(n*(n + 1))", "⌊n²/4⌋/(n(n + 1))"),
        ("1/2 - 2^-n", "1/2 - 2⁻ⁿ"),
        ("2*3 + mu_bar*x + 2^(n - 1)", "2·3 + μ̄·x + 2ⁿ⁻¹"),
        ("(2*b*n - 6*b)*p_k + x^(y + 1)", "(2b·n - 6b)·pₖ + x^(y + 1)"),
        ("1/2*n (or 1/n^2^1)", "n/2 (or 1/n^(2¹))"),
        ("Σ (n + 1) over max(n, 2*k)", "Σ (n + 1) over max(n, 2k)"),
        ("1/5·ε, 2ε + n/(4(n+1)), 1/2n, 1/(n + 1)ε", "ε/5, 2ε + n/(4(n + 1)), 1/2n, 1/(n + 1)ε"),
        ("P(Yi = 1) >= p_0 + 2/(n + 1)², r(n - r)/2", "P(Yᵢ = 1) ≥ p₀ + 2/(n + 1)², r(n - r)/2"),
        ("1/(1 - |τ|) or 2/floor(√n)", "1/(1 - |τ|) or 2/⌊√n⌋"),
        ("P/n/2 for top-k and my_rule in 2010-2013", "P/n/2 for top-k and my_rule in 2010-2013"),
    ],
)
def test_formulas_are_written_for_a_reader(text, read):
    assert words_of(with_formulas(f"It is {text}, then.")) == f"It is {read}, then."


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("c·C(m - 1, 2)", r"c \cdot C(m - 1, 2)"),
        ("log(p/(1 - p))/2", r"\frac{\log(\frac{p}{1 - p})}{2}"),
        ("2/floor(√n)", r"\frac{2}{\left\lfloor \sqrt{n}\right\rfloor}"),
        ("r(n - 1)/2", None),  # r may be a function
        ("k(k - 1)/2", r"\frac{k \left(k - 1\right)}{2}"),
        ("1/(1 - |τ|)", r"\frac{1}{1 - \left|{\tau}\right|}"),
        ("μ̂(1 - μ̂)", r"\hat{{\mu}} \left(1 - \hat{{\mu}}\right)"),
        ("max(A, n)/2", None),
        ("1/n(n + 1)", None),
        ("1/n²(n + 1)", None),
        ("1/√n(n + 1)", None),
        ("1/n¹⁰(n + 1)", None),
        ("1/(2(n + 1))(n + 2)", None),
        ("1/log(n)(n + 1)", None),
        ("n²(n + 1)", r"n^{2} \cdot \left(n + 1\right)"),
        ("2^n(n + 1)", None),
        ("2^n²(n + 1)", None),
        ("1/W(1 - p)", None),
        ("1/μ̂(1 - μ̂)", None),
    ],
)
def test_a_formula_is_typeset_if_it_has_one_reading(text, latex):
    parts = with_formulas(f"It is {text}, then.")
    found = [as_latex(part.formula) for part in parts if isinstance(part, InlineMath)]
    assert found == ([latex] if latex else [])


def test_control_characters_in_names_are_spelt_out(cli, tmp_path):
    names = ["bell\a", "esc\x1b[2J", "back\N{RIGHT-TO-LEFT OVERRIDE}wards", "next\x85line"]
    saved = proofcheck.evaluate([[1, 1, 0, 1], [0, 0, 1, 0]], rules="br").to_json()
    (tmp_path / "saved.json").write_text(json.dumps({"format": 1} | saved | {"labels": names}))
    assert cli("report", tmp_path / "saved.json", "--out", tmp_path / "out").status == 0
    for name in "index.html", "report.md", "report.tex":
        text = (tmp_path / "out" / name).read_text()
        assert ("wards" in text, text.replace("\n", "").isprintable()) == (True, True)


def test_every_formula_can_be_typeset():
    assert all(b"<svg" in typeset(claim.formula) for claim in proofcheck.claims() if claim.formula)


def test_label_names_stay_text(cli, tmp_path):
    out = tmp_path / "out"
    assert cli("report", saved_with_odd_names(cli, tmp_path), "--out", out).status == 0
    assert "script" not in Page(out).tags
    assert all(name in Page(out).text for name in NAMES)
    markdown, latex = ((out / name).read_text() for name in ("report.md", "report.tex"))
    assert ("<script>" in markdown, r"a\_b%" in markdown) == (False, True)
    assert (r"\input" in latex, r"a\_b\%" in latex, latex.isascii()) == (False, True, True)


def test_a_spreadsheet_does_not_take_a_name_for_a_formula(tmp_path):
    proofcheck.simulate(0.1, 0.2, n=2, trees=2, rules="br", losses="+fp", out=tmp_path)
    assert ",'+fp," in (tmp_path / "results.csv").read_text()


@pytest.mark.parametrize("file", sorted((FORMATS / "result-1").iterdir()), ids=lambda f: f.name)
def test_a_stored_result_gets_a_report(cli, tmp_path, file):
    assert cli("report", file, "--out", tmp_path).status == 0
    counts = {"regret": 2, "regret-past-limit": 2, "prove": 1, "prove-refuted": 1, "transfer": 1}
    assert len(list(tmp_path.glob("certificates/*"))) == counts.get(file.stem, 0)
    assert ("C(m, 2)" if file.name == "check.json" else "egret") in Page(tmp_path).text


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("regret", '"upper": "2/3"', '"upper": "3/5"', "contradict the certified"),
        ("search", '"lower": "', '"lower": "9', "does not have the regret"),
        ("search", '"given": []', '"given": ["marginal == 0"]', "breaks an assumption"),
        ("search", '"given": []', '"given": ["independent"]', "breaks an assumption"),
        ("regret", '"witness"', '"other"', "a field is missing"),
        ("regret", '"format": 1', '"format": 3', "is not what regret"),
    ],
)
def test_a_saved_result_is_not_believed(cli, tmp_path, name, old, new, cause):
    text = (FORMATS / f"result-1/{name}.json").read_text()
    (tmp_path / "saved.json").write_text(text.replace(old, new))
    outcome = cli("report", tmp_path / "saved.json", "--out", tmp_path / "out")
    assert (outcome.status, cause in outcome.err, (tmp_path / "out").exists()) == (2, True, False)


def test_a_saved_verdict_that_is_not_checked_again_is_marked(cli, tmp_path):
    saved = cli("search", "br", "subset", "--n=2", "--examples=50", "--bound=1", "--json").out
    (tmp_path / "saved.json").write_text(saved)
    assert cli("report", tmp_path / "saved.json", "--out", tmp_path / "out").status == 0
    assert "verdict is shown as it was saved, unchecked" in Page(tmp_path / "out").text


def test_a_source_need_not_be_a_full_citation():
    assert Source(key="mine", title="An example").short == "An example"
    assert index.find("lemma-3.1").origin.short == "Mello 2021"


def test_a_foreign_folder_is_not_written_over(cli, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert cli("report", "loss-sandwich", "--out", tmp_path).status == 2
    assert (tmp_path / "index.html").read_text() == "mine"


def test_one_failing_entry_does_not_hide_the_others(cli, tmp_path, monkeypatch):
    broken = replace(index.find("lemma-3.1"), method=lambda run: 1 / 0)
    entries = broken, index.find("loss-sandwich")
    for module in index, build:
        monkeypatch.setattr(module, "claims", lambda: entries)
    outcome = cli("check", "--all", "--json")
    assert (outcome.status, [r["id"] for r in outcome.json["results"]]) == (4, ["loss-sandwich"])
    assert cli("report", "--no-atlas", "--jobs=1", "--out", tmp_path).status == 4
    assert all(words in Page(tmp_path).text for words in ("lemma-3.1: ZeroDivisionError", "proved"))


@pytest.mark.slow
def test_the_atlas_resumes_and_its_certificates_verify(cli, tmp_path, monkeypatch):
    options = "--rule=cc", "--rule=clr", "--rule=marginals", "--loss=subset", "--loss=coverage"
    first = cli("atlas", "--n=2..5", *options, "--out", tmp_path, "--json").json
    assert [(e["rule"], e["formula"], e["formula_status"]) for e in first["atlas"]] == [
        ("cc", "1/2 - 2^-n", "conjectured"),
        ("clr", "n/(n + 1)", "proved"),
        ("marginals", "(k - 1)*(n - k)/k", "conjectured"),
    ]
    assert len(cli("verify", tmp_path / "certificates", "--json").json["results"]) == 13
    monkeypatch.delattr(atlas, "certify")
    assert cli("atlas", "--n=2..5", *options, "--out", tmp_path, "--json").json == first
    assert json.loads((tmp_path / "results.json").read_text()) == first


def test_a_stored_atlas_opens_without_computing(cli, tmp_path, monkeypatch):
    stored = shutil.copytree(FORMATS / "atlas-1", tmp_path / "stored")
    monkeypatch.delattr(atlas, "certify")
    assert "2/3" in cli("atlas", "--n=2", "--rule=br", "--loss=f1", "--out", stored).out
