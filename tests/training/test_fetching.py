import zipfile

import pytest

from antilogy.core.errors import DataError
from antilogy.training.corpora import catalogue
from antilogy.training.corpora.fetching import Download, fetch
from support import samples, servers


@pytest.fixture
def upstream(tmp_path):
    folder = samples.write(tmp_path / "upstream", "perspectrum")
    with zipfile.ZipFile(folder / "cdcp.zip", "w") as archive:
        for path, content in samples.FILES["cdcp"].items():
            archive.writestr(f"cdcp/{path}", content)
        archive.writestr("cdcp/../../../outside.txt", "astray")
    (folder / "page.zip").write_text("<html>Sign in</html>")
    (folder / "dev.jsonl").write_text("<html>Sign in</html>")
    with servers.file_server(folder) as url:
        yield url


def test_single_files(upstream, tmp_path):
    downloads = [Download(f"{upstream}/perspectrum/{n}") for n in samples.FILES["perspectrum"]]
    fetch("perspectrum", tmp_path / "data", downloads)
    assert catalogue.read("perspectrum", tmp_path / "data", "test")[0].context == "Build park 3"
    with pytest.raises(DataError, match="already there"):
        fetch("perspectrum", tmp_path / "data", downloads)


def test_an_archive_unpacks_inside_its_folder(upstream, tmp_path):
    fetch("cdcp", tmp_path / "data", [Download(f"{upstream}/cdcp.zip", "")])
    assert len(catalogue.read("cdcp", tmp_path / "data", "test")) == 1
    assert not list(tmp_path.rglob("outside.txt"))


@pytest.mark.parametrize(
    ("name", "inside", "cause"),
    [("absent", None, "404"), ("page.zip", "", "not a sound zip"), ("dev.jsonl", None, "format")],
)
def test_a_failure_leaves_nothing(upstream, tmp_path, name, inside, cause):
    with pytest.raises(DataError, match=cause):
        fetch("delta-snli", tmp_path / "data", [Download(f"{upstream}/{name}", inside)])
    assert list((tmp_path / "data").iterdir()) == []


def test_without_a_direct_link_it_says_where_and_on_what_terms(tmp_path):
    with pytest.raises(DataError, match=r"di\.uevora\.pt.*none published"):
        fetch("echr", tmp_path)
