"""A preregistered partition, and each way in which its chain can break."""

import io
import tarfile
from pathlib import Path

import pytest
from preregistration import preregister
from small_corpus import CALL, DECLARATION, REFERENCES, answered, at, commit, write_corpus

import benchproof as bp
from benchproof_usages._evaluation.archives import unpack


def failures(corpus):
    checks = bp.validate("usages", options={"corpus": corpus})
    return " ".join(check.detail for check in checks if check.outcome == "failed")


def test_an_evaluation_validates_and_runs_from_its_archive(cli, monkeypatch):
    corpus = preregister()
    checks = bp.validate("usages", options={"corpus": corpus})
    assert {check.outcome for check in checks} == {"passed"}
    assert {"evaluation history", "evaluation sources", "ranges"} <= {each.name for each in checks}
    arguments = ["run", "usages", "--corpus", corpus, "--adapter", "text-search", "--out", "run"]
    assert "no dev tasks" in cli(*arguments, exits=2).output
    monkeypatch.setenv("BENCHPROOF_UNLOCK_TEST", "1")
    cli(*arguments, "--split", "test")
    assert bp.load("run").report.episodes[0].metrics["required_destination_status"] == "found"


def test_a_broken_hash_is_named_wherever_it_is(cli, monkeypatch):
    corpus = preregister()
    monkeypatch.setenv("BENCHPROOF_UNLOCK_TEST", "1")
    linked = [path for path in (corpus / "evidence").iterdir() if path.name != "review.json"]
    assert len(linked) == 16
    for path in linked:
        original = path.read_bytes()
        path.write_bytes(original + b" ")
        named = f"evidence/{path.name} has the SHA-256"
        assert named in failures(corpus)
        run = cli(
            "run",
            "usages",
            "--corpus",
            corpus,
            "--adapter",
            "text-search",
            "--split",
            "test",
            exits=2,
        )
        assert named in " ".join(run.output.split())
        path.write_bytes(original)


def setting(*path, to):
    def edit(content):
        for key in path[:-1]:
            content = content[key]
        content[path[-1]] = to

    return edit


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("population", setting("freezeId", to="other"), "does not have the freezeId"),
        ("protocol", setting("repositoriesPerProfile", to=2), "the protocol asks for 2"),
        ("protocol", setting("declarationsPerRepository", to=2), "not its first 2 declarations"),
        ("selection", lambda each: each["profiles"][0]["repositories"].pop(0), "the seed draws"),
        ("selection", setting("protocolCommit", to="0" * 40), "history must hold the protocol"),
        ("sources", setting("sources", 0, "tree", to="0" * 40), "holds the tree"),
        ("sources", setting("sources", 0, "commitObject", to="tree"), "does not hash to"),
        ("sources", setting("sources", to=[]), "not in the source lock"),
        ("sources", setting("sources", 0, "archive", "file", to="../x"), "without '..'"),
        ("first", setting("blinded", to=False), "not blinded"),
        ("first", setting("provider", to="Second"), "two or more named providers"),
        ("first", setting("reviewer", to="second"), "two or more different"),
        ("first", setting("opinions", 0, "execution", "id", to="second"), "must be fresh"),
        ("first", setting("opinions", 0, "execution", to=None), "no execution on record"),
        ("first", setting("opinions", 0, "doubt", to="Unsure."), "needs a resolution"),
        ("first", setting("opinions", 0, "case", "expectedUsages", to=[]), "needs a resolution"),
        ("first", setting("opinions", to=[]), "does not cover each case"),
        ("adjudication", setting("kind", to="agent"), "kind"),
        ("adjudication", setting("reviews", to=[]), "set of reviews is another one"),
        ("document", setting("cases", 0, "expectedUsages", to=[]), "differs from its adjudicated"),
        ("document", setting("cases", 0, "declaration", to=CALL), "not the same in the selection"),
        ("document", setting("groundTruth", "status", to="independently_reviewed"), "groundTruth"),
    ],
)
def test_a_chain_with_sound_hashes_can_still_be_wrong(name, edit, message):
    assert message in failures(preregister(**{name: edit}))


def test_records_of_another_layout_have_their_hashes_checked_and_spare_development_runs():
    corpus = preregister(selection=lambda content: content.pop("format"))
    outcomes = {
        each.name: each.outcome for each in bp.validate("usages", options={"corpus": corpus})
    }
    assert (outcomes["evaluation hashes"], outcomes["evaluation records"]) == ("passed", "skipped")
    write_corpus(REFERENCES | {"declaration": DECLARATION}, name="development")
    assert answered(corpus, [at(CALL)]).passed


def in_another_layout(**edits):
    return preregister(selection=lambda content: content.pop("format"), **edits)


def run_test_split(monkeypatch, corpus, **options):
    monkeypatch.setenv("BENCHPROOF_UNLOCK_TEST", "1")
    options = {"corpus": corpus, **options}
    return bp.run("usages", "text-search", options=options, split="test", out="run").report


def flatten_the_lock(content):
    for source in content["sources"]:
        link = source.pop("archive")
        source |= {"archivePath": link["file"], "archiveSha256": link["sha256"]}


@pytest.mark.parametrize("edits", [{}, {"sources": flatten_the_lock}])
def test_an_evaluation_in_another_layout_runs_from_its_archive_as_not_audited(monkeypatch, edits):
    corpus = in_another_layout(**edits)
    report = run_test_split(monkeypatch, corpus)
    assert report.episodes[0].metrics["required_destination_status"] == "found"
    assert report.identity.variant == "not audited"
    assert [note for note in report.manifest.notes if "trial-1" in note] == [
        "The evaluation trial-1 is not audited by benchproof: its records are in another layout, "
        "so its selection and reviews are taken on trust."
    ]
    checks = bp.validate("usages", options={"corpus": corpus})
    assert [each.outcome for each in checks if each.name == "ranges"] == ["passed"]


def test_a_changed_archive_is_not_used_but_a_clone_is(monkeypatch):
    corpus = in_another_layout()
    (corpus / "evidence/shop.tar.gz").write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(bp.UsageError, match=r"shop\.tar\.gz has the SHA-256"):
        run_test_split(monkeypatch, corpus)
    with pytest.raises(bp.UsageError, match="is no folder"):
        run_test_split(monkeypatch, corpus, sources="nowhere")
    Path("clones/owner").mkdir(parents=True)
    commit(Path("clones/another"), {"other.py": ""})
    commit(Path("upstream").rename("clones/owner/renamed"), {"till.py": "# A later commit.\n"})
    report = run_test_split(monkeypatch, corpus, sources="clones")
    assert report.episodes[0].metrics["required_destination_status"] == "found"
    assert any("Some hashes of trial-1 do not hold" in note for note in report.manifest.notes)


def test_an_audited_evaluation_takes_no_clone_for_a_changed_archive(monkeypatch):
    corpus = preregister()
    (corpus / "evidence/shop.tar.gz").write_text("")
    with pytest.raises(bp.UsageError, match="cannot be run"):
        run_test_split(monkeypatch, corpus, sources="upstream")


@pytest.mark.parametrize(
    "members",
    [
        [("../out", tarfile.REGTYPE, "")],
        [("{outside}/out", tarfile.REGTYPE, "")],
        [("link", tarfile.SYMTYPE, "{outside}")],
        [("a/link", tarfile.SYMTYPE, "../..")],
        [("here", tarfile.SYMTYPE, "."), ("link", tarfile.SYMTYPE, "here/..")],
        [("here", tarfile.SYMTYPE, "."), ("here/out", tarfile.REGTYPE, "")],
        [("hard", tarfile.LNKTYPE, "../out")],
        [("pipe", tarfile.FIFOTYPE, "")],
    ],
)
def test_an_archive_cannot_reach_outside(tmp_path, members):
    with tarfile.open("source.tar", "w") as tar:
        for name, kind, target in members:
            member = tarfile.TarInfo(name.format(outside=tmp_path))
            member.type, member.linkname = kind, target.format(outside=tmp_path)
            tar.addfile(member, io.BytesIO())
    with pytest.raises(bp.UsageError):
        unpack(Path("source.tar"), tmp_path / "source")
    assert not Path("out").exists()
