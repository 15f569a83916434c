import pytest

from eval.output.folder import Folder, output_folder
from funcsem.errors import FuncsemError


def test_our_files_are_replaced_and_others_are_not(tmp_path):
    (tmp_path / "theirs.txt").write_text("mine")
    for content in ("first", "second"):
        with output_folder(tmp_path) as folder:
            assert folder.write("ours.txt", content).read_text() == content
    with output_folder(tmp_path) as folder, pytest.raises(FuncsemError, match=r"theirs\.txt"):
        folder.write_all({"ours.txt": "third", "theirs.txt": "third"})
    assert [(tmp_path / n).read_text() for n in ("ours.txt", "theirs.txt")] == ["second", "mine"]


def test_a_file_that_the_user_edited_is_theirs(tmp_path):
    with output_folder(tmp_path) as folder:
        folder.write("table.tex", "ours").write_text("edited")
        with pytest.raises(FuncsemError, match="changed since"):
            folder.write("table.tex", "ours")


def test_only_our_stale_files_are_cleared(tmp_path):
    with output_folder(tmp_path) as folder:
        folder.write_all({"plots/old.svg": "a", "plots/edited.svg": "b"})
        (tmp_path / "plots/edited.svg").write_text("edited")
        folder.write_all({"plots/new.svg": "c"}, clearing=["plots"])
    assert sorted(path.name for path in (tmp_path / "plots").iterdir()) == ["edited.svg", "new.svg"]


def test_an_interrupted_write_disowns_nothing(tmp_path, monkeypatch):
    with output_folder(tmp_path) as folder:
        folder.write_all({"a": "old", "b": "old"})
        replace = Folder._replace

        def stop_at_b(self, name, content):
            if name == "b":
                raise KeyboardInterrupt
            replace(self, name, content)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Folder, "_replace", stop_at_b)
            folder.write_all({"a": "new", "b": "new"})
    with output_folder(tmp_path) as folder:
        assert folder.is_ours("a") and folder.is_ours("b")


def test_one_writer_at_a_time(tmp_path, cli, cases):
    with output_folder(tmp_path):
        arguments = cases / "vectors.txt", "--on", cases / "20_pairs.tsv", "--out", tmp_path
        assert "Another funcsem" in cli("eval", *arguments, ok=False).stderr
