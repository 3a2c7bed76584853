import pytest

from fairseq_styleeq.files import replacing


def test_a_failure_keeps_the_old_file_and_leaves_no_draft(tmp_path):
    path = tmp_path / "chapter.md"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_a_link_is_followed_and_a_private_file_stays_private(tmp_path):
    path, link = tmp_path / ("é" * 125 + ".md"), tmp_path / "link.md"
    path.write_text("old")
    path.chmod(0o600)
    link.symlink_to(path)
    with replacing(link) as draft:
        assert draft.stat().st_mode & 0o777 == 0o600
        draft.write_text("new")
    assert link.is_symlink() and path.read_text() == "new" and len(list(tmp_path.iterdir())) == 2
