"""Tables computed from raw data, against the published and the shipped ones."""

import inspect
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from benchproof import Registry
from benchproof_whatworked import read_tables, shipped_tables
from benchproof_workflows._catalogue import installed_conditions

PACKAGED = ["breast_diagnostic", "wine", "co2", "elnino", "nile", "sunspots"]
PACKAGED += ["astronaut", "coffee", "hubble_deep_field", "rocket"]
PACKAGED += ["wine__d6", "co2__d6", "astronaut__d6"]


def replay(cli, *arguments, exits=0):
    return cli("workflows", "replay", "--jobs", 1, *arguments, exits=exits)


def test_ten_sources_need_no_download_and_equal_the_published_tables(cli, shared):
    printed = replay(cli, *PACKAGED, "--corpus", shared / "whatworked/published").stdout
    assert "13 of 13 stored tables agree within 1e-09" in printed


def test_every_table_from_raw_data(cli, shared):
    data = shared / "whatworked/data"
    printed = cli("workflows", "replay", "--data", data, "--out", "out", "--jobs", 2).stdout
    assert "35 of 35 stored tables agree" in printed
    ours, published = read_tables(Path("out")), read_tables(shared / "whatworked/published")
    own_cohort = ours.pop("arguana_own")
    assert ours.keys() == published.keys() - {"arguana"}
    for name, table in ours.items():
        assert table.family == published[name].family
        for mask, utility in table.truth.items():
            # Equal peaks, which the authors' processor put in another order.
            tied = table.family == "beat_detection" and mask[:2] + mask[3] == "000"
            assert utility == pytest.approx(published[name].truth[mask], abs=5e-3 if tied else 1e-9)
    assert own_cohort.truth["0110"] == pytest.approx(0.4339225621, abs=1e-9)
    assert np.abs(own_cohort.values - published["arguana"].values).max() < 0.073
    assert shipped_tables()["arguana"].truth == published["arguana"].truth
    cli("validate", "whatworked", "--corpus", "out")


def test_sharing_work_and_processes_change_no_byte(cli):
    names = ["nile", "rocket", "wine", "wine__d6"]
    replay(cli, *names, "--out", "a", "--no-sharing")
    cli("workflows", "replay", *names, "--out", "b", "--jobs", 2)
    for name in names:
        assert Path(f"a/{name}.json").read_bytes() == Path(f"b/{name}.json").read_bytes()


def test_shipped_tables_show_the_code_that_is_installed():
    workflows = {
        each.workflow.family: each.workflow for each in installed_conditions(Registry()).values()
    }
    for table in shipped_tables().values():
        code = inspect.getsource(inspect.getmodule(workflows[table.family]))
        assert table.workflow.code == code, "run 'make corpus'"


def test_a_stored_table_is_compared_and_never_copied(cli):
    replay(cli, "nile", "--out", "stored")
    fields = json.loads(Path("stored/nile.json").read_text())
    true_value = fields["truth"]["0110"]
    fields["truth"]["0110"] += 0.0025
    Path("stored/nile.json").write_text(json.dumps(fields))
    printed = replay(cli, "--corpus", "stored", "--out", "new", exits=1).stdout
    assert ["nile", "forecasting", "differs", "0.0025"] in map(str.split, printed.splitlines())
    assert read_tables(Path("new"))["nile"].truth["0110"] == true_value
    replay(cli, "--corpus", "stored", "--tolerance", 0.003)


def test_a_flipped_byte_in_raw_data_is_named(cli, shared):
    shutil.copytree(shared / "whatworked/data/wine", "data/wine", copy_function=shutil.copyfile)
    replay(cli, "wine", "--data", "data")
    content = bytearray(Path("data/wine/data.csv").read_bytes())
    content[500] ^= 1
    Path("data/wine/data.csv").write_bytes(content)
    assert "data/wine/data.csv is damaged" in replay(cli, "wine", "--data", "data", exits=2).stderr


def test_out_replaces_only_what_was_computed(cli):
    replay(cli, "nile", "--out", "out")
    replay(cli, "nile", "--out", "out")
    Path("out/co2.json").write_text('{"mine": 1}')
    assert "co2.json exists" in replay(cli, "co2", "--out", "out", exits=2).stderr
    assert Path("out/co2.json").read_text() == '{"mine": 1}'


def test_a_killed_replay_leaves_only_whole_tables(spawn):
    process = spawn("workflows", "replay", *PACKAGED, "--out", "out", "--jobs", 1)
    while process.poll() is None and not list(Path("out").glob("*.json")):
        pass
    process.kill()
    process.wait()
    shipped = shipped_tables()
    for name, table in read_tables(Path("out")).items():
        assert table.truth == pytest.approx(shipped[name].truth, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "message"),
    [("arguana", "'arguana_own' stands in for it"), ("Nile", "Did you mean 'nile'?")],
)
def test_what_cannot_be_replayed_says_why(cli, name, message):
    assert message in replay(cli, name, exits=2).stderr


def test_describe_and_list(cli):
    printed = cli("workflows", "describe", "scifact__d6").stdout
    for fact in ("C has no effect while E is 1", "Wadden et al. 2020", "ODC-By", "Best: "):
        assert fact in printed
    assert "Not replayable" in cli("workflows", "describe", "arguana").stdout
    assert "replay arguana_own" in cli("workflows", "describe", "arguana_own", exits=2).stderr
    printed = cli("workflows", "list").stdout
    assert "36 conditions in 8 families, 1,248 records" in printed
    assert "In 35 of 36 an option's effect reverses its sign, and in 24 clearly" in printed
