"""Folders of tables, from the command line."""

import json
import shutil

import numpy as np
import pytest

import benchproof
from benchproof_whatworked import _corpus, read_tables, shipped_tables

RUN = ("run", "whatworked", "--corpus", "corpus", "--adapter", "control:gp-effect")
GOOD = '{"instance": "a", "family": "f", "truth": {"00": 0.1, "01": 0.2, "10": 0.3, "11": 1}}'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        (GOOD[:-9], "not valid JSON"),
        (f"[{GOOD}]", "should be an object"),
        ("[" * 100_000, "nested more than 64 deep"),
        (GOOD.replace('"family": "f", ', ""), "family: Field required"),
        (GOOD.replace('"01": 0.2, ', ""), "these have none: '01'"),
        (GOOD.replace('"01"', '"1"'), "'1': a mask is 2 characters"),
        (GOOD.replace('"01"', '"00"'), "duplicate key '00'"),
        (GOOD.replace("0.2", "NaN"), "truth.01: NaN is not a finite number"),
        (GOOD.replace("0.2", "true"), "truth.01: Input should be a valid number"),
        (GOOD.replace("0.2", "20"), "truth.01: Input should be less than or equal to 1"),
        ('{"instance": "a", "family": "f", "truth": {}}', "truth: Dictionary should have at least"),
        ('{"instance": "a", "family": "f", "truth": {"' + "0" * 40 + '": 0}}', "1 to 16 options"),
        (GOOD[:-1] + ', "rules": [{"inert": "A", "when": "C", "equals": 0}]}', "out of A, B"),
        (GOOD[:-1] + ', "format": 3}', "Upgrade benchproof"),
        (GOOD.replace('"a"', '"caf\xe9"'), "UTF-8"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_table_is_named_with_its_cause(cli, write_table, tmp_path, text, cause):
    write_table().with_name("wrong.json").write_bytes(text.encode("latin-1"))
    message = cli(*RUN, exits=2).stderr
    assert "wrong.json" in message
    assert cause.lower() in message.lower()
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_other_systems_save_them(write_table, encoding):
    path = write_table()
    clean = read_tables(path.parent)
    fields = json.loads(path.read_text())
    fields["truth"] = dict(reversed(fields["truth"].items()))
    path.unlink()
    text = json.dumps(fields | {"comment": "é"}, indent=1).replace("\n", "\r\n")
    path.with_name("TOY.JSON").write_bytes(text.encode(encoding))
    path.with_name("._TOY.JSON").write_bytes(b"\0\5\26\7")
    assert read_tables(path.parent)["toy"].values.tolist() == clean["toy"].values.tolist()


def test_wrong_folders(cli, write_table, tmp_path):
    assert "no such folder" in cli(*RUN, exits=2).stderr
    (tmp_path / "corpus").mkdir()
    assert "holds no .json file" in cli(*RUN, exits=2).stderr
    path = write_table()
    assert "no table of the suite 'four'" in cli(*RUN, "--suite", "four", exits=2).stderr
    assert "budget 7 is too large for 'toy'" in cli(*RUN, "--budget", 7, exits=2).stderr
    shutil.copy(path, path.with_name("copy.json"))
    assert "both hold the instance 'toy'" in cli(*RUN, exits=2).stderr


@pytest.mark.parametrize("options", [1, 2, 9, 16])
def test_any_number_of_options_up_to_the_limit(write_table, options):
    bits = np.indices([2] * options).reshape(options, -1).T
    write_table((bits @ np.linspace(0.2, 1, options) / options).tolist())
    run = benchproof.run("whatworked", "control:ridge-main", options={"corpus": "corpus"})
    assert run.report.score.mean == pytest.approx(1, abs=1e-3)
    assert bool(run.manifest.notes) == (options <= 2)


def test_an_unknown_table_gets_the_opaque_view(cli, write_table):
    write_table()
    result = cli("run", "whatworked", "--corpus", "corpus", "--adapter", "direct_qa", "--dry-run")
    assert "1 of 1 tables have no known workflow, and get the opaque view" in result.stdout
    assert "A workflow has 3 options" in result.stdout
    assert "The workflow is" not in result.stdout


def test_a_table_of_your_own_can_declare_rules(write_table, play):
    write_table(
        [0.1, 0.1, 0.4, 0.4, 0.5, 0.9, 0.6, 0.7], rules=[{"inert": "C", "when": "A", "equals": 0}]
    )
    options = {"corpus": "corpus", "budget": 4, "rules": True}
    assert benchproof.run("whatworked", "control:mean", options=options).report.score.mean == 1
    table = {format(index, "03b"): index / 10 for index in range(8)} | {"001": 0.1}
    assert play(("submit", {"table": table})).metrics["violated_pairs"] == 1


def test_a_changed_table_refuses_a_resume(cli, write_table, tmp_path):
    write_table()
    cli(*RUN, "--out", "run")
    (tmp_path / "run/report.json").unlink()
    write_table([0.1, 0.2, 0.4, 0.3, 0.5, 0.9, 0.6, 0.71])
    assert "task.toy.digest was" in cli("resume", "run", exits=2).stderr


def test_a_bare_copy_of_a_test_table_stays_locked(cli, write_table):
    table = next(table for table in shipped_tables().values() if table.split == "test")
    write_table(table.values.tolist(), table.instance)
    assert "BENCHPROOF_UNLOCK_TEST" in cli(*RUN, "--task", table.instance, exits=2).stderr


def test_a_flipped_byte_in_a_shipped_table_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(_corpus, "SHIPPED", shutil.copytree(_corpus.SHIPPED, tmp_path / "copy"))
    cli("validate", "whatworked")
    path = _corpus.SHIPPED / "nile.json"
    content = bytearray(path.read_bytes())
    content[content.index(b'"0101"') + 24] ^= 1
    path.write_bytes(content)
    assert "nile.json is damaged" in cli("validate", "whatworked", exits=2).stderr


@pytest.mark.parametrize(
    ("instance", "mask", "failures"),
    [
        ("nile", "0101", ["nile: truth hash"]),
        ("wine__d6", "000010", ["wine__d6: truth hash", "make 000000 and 000010 equal"]),
        ("wine", "0110", ["wine: truth hash", "wine__d6: equals its slice: 011000 is"]),
    ],
)
def test_validate_names_each_fault(cli, tmp_path, instance, mask, failures):
    path = shutil.copytree(_corpus.SHIPPED, tmp_path / "corpus") / f"{instance}.json"
    fields = json.loads(path.read_text())
    fields["truth"][mask] += 1e-6
    path.write_text(json.dumps(fields))
    printed = cli("validate", "whatworked", "--corpus", "corpus", exits=1).stdout
    assert printed.count("Failed:") == len(failures)
    assert all(failure in printed for failure in failures)


def test_validate_finds_a_constant_table_and_edited_code(cli, write_table):
    write_table([0.5] * 4)
    text = (_corpus.SHIPPED / "nile.json").read_text().replace("import Ridge", "import Lasso")
    write_table(instance="nile").write_text(text)
    printed = cli("validate", "whatworked", "--corpus", "corpus", exits=1).stdout
    assert "toy: not constant" in printed
    assert "nile: workflow hash" in printed


def test_tables_that_give_their_score_away_are_noted(cli, write_table):
    write_table([0.5] * 8)
    printed = cli(*RUN).stdout
    assert "The budget buys every mask of 1 of 1 tables" in printed
    assert "1 of 1 tables are constant" in printed


def test_a_profile_that_weights_a_count_is_refused_before_playing(cli, write_table, tmp_path):
    write_table()
    (tmp_path / "p.toml").write_text('name="p"\nfamily="whatworked"\nweights={spent=1}')
    assert "weights spent" in cli(*RUN, "--profile", "p.toml", exits=2).stderr
    assert not (tmp_path / "runs").exists()
