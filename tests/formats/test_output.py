import pytest

from antilogy.core.errors import InvalidInputError
from antilogy.formats.output import replacing


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.csv"
    path.write_bytes(b"old")
    return path


def write(path, inputs=(), failure=None):
    with replacing(path, inputs=inputs) as stream:
        stream.write(b"new")
        if failure:
            raise failure


def test_a_new_file_has_ordinary_permissions(old):
    new = old.with_name("new.csv")
    write(new, [old])
    assert new.read_bytes() == b"new"
    assert new.stat().st_mode == old.stat().st_mode


def test_a_replaced_file_keeps_its_permissions_and_its_links(old):
    old.chmod(0o600)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    write(link)
    assert link.is_symlink()
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", 0o600)


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError, ValueError])
def test_a_failure_leaves_only_the_old_file(old, failure):
    with pytest.raises(failure):
        write(old, failure=failure)
    assert list(old.parent.iterdir()) == [old]
    assert old.read_bytes() == b"old"


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_an_input_is_safe_under_any_name(old, link):
    other = old.with_name("other.csv")
    getattr(other, link)(old)
    for path, source in [(old, old), (other, old), (old, other)]:
        with pytest.raises(InvalidInputError, match="replace the input"):
            write(path, [source])
    assert old.read_bytes() == b"old"


@pytest.mark.parametrize(("name", "cause"), [(".", "a folder"), ("gone/a.csv", "no folder")])
def test_the_place_must_take_a_file(tmp_path, name, cause):
    with pytest.raises(InvalidInputError, match=cause):
        write(tmp_path / name)
