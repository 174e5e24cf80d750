import bz2
import gzip
import json
import signal
import subprocess
import sys
from fractions import Fraction as F

import pytest
import typer

import proofcheck
from proofcheck import files, kernel
from proofcheck.cli.grouped_help import JOBS
from proofcheck.cli.main import app
from proofcheck.worstcase import checked


def test_regret_prints_one_json_document(cli):
    outcome = cli("regret", "clr", "subset", "--n", "2..3,5", "--json")
    assert (outcome.status, outcome.json["format"]) == (0, 1)
    results = outcome.json["results"]
    assert [(r["n"], r["lower"], r["upper"]) for r in results] == [
        (2, "2/3", "2/3"),
        (3, "3/4", "3/4"),
        (5, "5/6", "5/6"),
    ]
    for result in results:
        assert (result["certified"], result["tie_free"], "verdict" in result) == (True, True, False)
        assert sum(map(F, result["witness"]["distribution"].values())) == 1
        assert len(result["witness"]["prediction"]) == result["n"]


def test_rankings_are_lists_of_ranks(cli):
    witness = cli("regret", "rpc", "coverage", "--n", 3, "--json").json["results"][0]["witness"]
    assert sorted(witness["prediction"]) == sorted(witness["best"]) == [1, 2, 3]


@pytest.mark.parametrize(
    ("arguments", "status", "verdicts"),
    [
        ("br f1 --n 3 --bound 2/3", 0, ["verified"]),
        ("br f1 --n 3 --bound 1/2", 1, ["refuted"]),
        ("cc subset --n 2..3 --bound 1/2-2^-n", 0, ["verified", "verified"]),
        ("clr f1 --n 2..3 --bound 2/3 --splits 1", 3, ["verified", "undecided"]),
        ("clr f1 --n 3..4 --bound 2/3 --splits 1", 1, ["undecided", "refuted"]),
        ("br f1 --n 3 --bound 2/3 --timeout 0", 3, ["undecided"]),
    ],
)
def test_a_bound_gets_a_verdict_and_an_exit_status(cli, arguments, status, verdicts):
    outcome = cli("regret", *arguments.split(), "--json")
    assert outcome.status == status
    assert [result["verdict"] for result in outcome.json["results"]] == verdicts


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("regret clr f1 --n 3 --splits 1", "a gap remains"),
        ("regret cc f1 --n 6 --timeout 0", "time ran out"),
        ("regret br f1 --n 2 --smt", "Z3 confirms the lower bound and confirms the upper"),
        ("regret mode f1 --n 7", "more; --json lists them all"),
        ("list", "theorem-4.1"),
    ],
)
def test_text_output_says_what_is_known_within_80_columns(cli, arguments, words):
    outcome = cli(*arguments.split())
    assert outcome.status == 0
    assert words in outcome.out
    assert all(len(line) <= 80 and line == line.rstrip() for line in outcome.out.splitlines())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("regret cc f1 --n 2..99", "limited to n <= 7"),
        ("regret br f1 --n 2..999999999999", "limited to 1000 sizes"),
        ("regret br f1 --n 12 --smt", "limited to n <= 6"),
        ("regret br f1 --n 5..3", "is empty"),
        ("regret br f1 --n three", "takes 4, 2..8 or 4,8"),
        ("regret rpc f1 --n 3", "outputs a ranking"),
        ("regret br f1 --n 2..3 --bound 1/(n-3)", "at n = 3: division by zero"),
        ("regret br f1 --n 3 --given marginal>=2", "no distribution"),
        ("regret br [red]x --n 3", "[red]x"),
        ("theorem 4.11", "did you mean 'theorem-4.1'"),
        ("theorem 4.1 --n 1", "n >= 2"),
        ("theorem 4.1 --n 100", "limited to n <= 24"),
        ("check", "name the claims"),
        ("verify no-such-file.json", "cannot read no-such-file.json"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(cli, arguments, cause):
    outcome = cli(*arguments.split())
    assert (outcome.status, outcome.out, len(outcome.err.splitlines())) == (2, "", 1)
    assert cause in outcome.err


def test_a_bug_is_status_4_and_never_a_result(cli, monkeypatch):
    def reject(*_):
        raise kernel.Rejected("no")

    monkeypatch.setattr(kernel, "verify", reject)
    checked._memory_of.cache_clear()
    outcome = cli("regret", "br", "f1", "--n", 2, "--json")
    assert (outcome.status, outcome.json["results"]) == (4, [])
    assert "the kernel rejects" in outcome.err
    assert "Traceback" not in outcome.err


@pytest.fixture
def saved(cli, tmp_path):
    folder = tmp_path / "new" / "certificates"
    assert cli("regret", "br", "f1", "--n", "2..3", "--certificate", folder).status == 0
    return folder


def test_saved_certificates_verify(cli, saved):
    outcome = cli("verify", saved, "--json")
    assert outcome.status == 0
    assert [result["valid"] for result in outcome.json["results"]] == [True, True]
    assert "exactly 2/3" in proofcheck.verify(saved / "br-f1-n2.json").statement


def test_one_bad_certificate_does_not_hide_the_others(cli, saved):
    file = saved / "br-f1-n2.json"
    file.write_text(file.read_text()[:-20])
    outcome = cli("verify", saved, "--json")
    assert (outcome.status, [r["valid"] for r in outcome.json["results"]]) == (1, [False, True])
    assert "not valid JSON" in outcome.json["results"][0]["reason"]
    outcome = cli("verify", saved / "absent.json", saved, "--json")
    assert (outcome.status, len(outcome.json["results"])) == (2, 2)


def test_an_empty_folder_does_not_pass(cli, tmp_path):
    outcome = cli("verify", tmp_path)
    assert outcome.status == 2
    assert "holds no certificates" in outcome.err


@pytest.mark.parametrize(
    "saved_as",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "  \r\n\r\n").encode(),
        lambda text: gzip.compress(text.encode()),
        lambda text: bz2.compress(text.encode()),
    ],
)
def test_a_certificate_survives_editors_and_compression(saved, saved_as):
    file = saved / "br-f1-n2.json"
    file.write_bytes(saved_as(file.read_text()))
    assert proofcheck.verify(file).valid


def test_a_truncated_archive_is_malformed(saved):
    file = saved / "br-f1-n2.json"
    file.write_bytes(gzip.compress(file.read_bytes())[:-9])
    assert "damaged compressed data" in proofcheck.verify(file).reason


def test_a_file_name_cannot_steer_the_terminal(cli, saved):
    (saved / "br-f1-n2.json").rename(saved / "[bold]\x1b[2J.json")
    assert "[bold]\\x1b[2J.json: verified" in cli("verify", saved).out


def test_a_folder_that_cannot_be_made_is_refused_before_the_work(cli, tmp_path):
    (tmp_path / "file").touch()
    outcome = cli("regret", "br", "f1", "--n", 2, "--certificate", tmp_path / "file")
    assert (outcome.status, outcome.out) == (2, "")


def test_an_interrupted_write_leaves_the_old_file(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    files.write_text(tmp_path / "a.json", "old")
    monkeypatch.setattr(files.os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        files.write_text(tmp_path / "a.json", "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


# A fast machine would finish before progress is shown, so this program lingers in one stage.
LINGERING = """
import time
from proofcheck.cli.main import main
from proofcheck.cli.invocation import Invocation

def linger(self, task, done, total, show=Invocation.progress):
    for _ in range(600 if (task, done) == ("n = 20: bounding cases", 0) else 0):
        show(self, task, done, total)
        time.sleep(0.1)

Invocation.progress = linger
main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.slow
def test_long_work_shows_progress_and_ctrl_c_keeps_what_is_finished(tmp_path):
    arguments = ["regret", "mode", "f1", "--n", "2,20", "--json", "--certificate", tmp_path]
    with subprocess.Popen(
        [sys.executable, "-c", LINGERING, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any("n = 20: bounding cases" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert process.returncode == 130
    assert "Traceback" not in err
    assert [result["n"] for result in json.loads(out)["results"]] == [2]
    assert [file.name for file in tmp_path.iterdir()] == ["mode-f1-n2.json"]


def test_help_does_not_import_the_solvers():
    code = "import sys, proofcheck.cli.main; print(*{'numpy', 'sympy', 'z3'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_every_public_name_exists():
    assert [name for name in proofcheck.__all__ if not hasattr(proofcheck, name)] == []


def test_the_help_lists_each_command_under_one_job(cli):
    listed = [name for names in JOBS.values() for name in names]
    assert sorted(listed) == sorted(typer.main.get_command(app).commands)
    printed = cli("--help").out
    assert printed.index("Check published") < printed.index("  list ") < printed.index("Share and")


@pytest.mark.slow
def test_several_jobs_check_claims_as_one_does(cli):
    asked = "check", "lemma-3.1", "spearman-formula", "--n=3", "--json"
    alone, shared = cli(*asked), cli(*asked, "--jobs=2")
    assert (shared.status, shared.json) == (alone.status, alone.json)
    late = cli(*asked, "--jobs=2", "--timeout=0").json["results"]
    assert [result["verdict"] for result in late] == ["undecided"] * 2
    assert cli(*asked, "--jobs=0").status == 2
