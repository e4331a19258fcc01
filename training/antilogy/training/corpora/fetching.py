"""Downloads a corpus from its authors, into the layout that its reader expects."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx

from antilogy.core.errors import DataError
from antilogy.training.corpora import catalogue

_LARGEST = 2**29  # Bytes, downloaded or unpacked. The largest corpus is a tenth of this.


class Download(NamedTuple):
    url: str
    inside: str | None = None
    """For a zip, the folder to take, below the archive's top one."""
    into: str = ""


def _from_github(repository: str, folder: str, *names: str) -> list[Download]:
    root = f"https://raw.githubusercontent.com/{repository}/HEAD/{folder}"
    return [Download(f"{root}/{name}") for name in names]


_NLI = ("rudinger/defeasible-nli", "data/defeasible-nli/defeasible")

DOWNLOADS = {
    "perspectrum": _from_github(
        "CogComp/perspectrum",
        "data/dataset",
        "dataset_split_v1.0.json",
        "perspective_pool_v1.0.json",
        "perspectrum_with_answers_v1.0.json",
    ),
    "delta-snli": _from_github(_NLI[0], f"{_NLI[1]}-snli", "dev.jsonl", "test.jsonl"),
    "delta-atomic": _from_github(_NLI[0], f"{_NLI[1]}-atomic", "dev.jsonl"),
    "delta-causal": _from_github(
        "cui-shaobo/defeasibility-in-causality",
        "delta-causal-dataset",
        *(f"shuffled_{part}.csv" for part in ("train", "val_extended", "test_extended")),
    ),
    "argkp": _from_github(
        "IBM/KPA_2021_shared_task",
        "kpm_data",
        *(f"{kind}_{part}.csv" for kind in ("arguments", "labels") for part in ("train", "dev")),
    ),
    "cdcp": [Download("https://facultystaff.richmond.edu/~jpark/data/cdcp_acl17.zip", "")],
    "abstrct": [
        Download(
            "https://gitlab.com/tomaye/abstrct/-/archive/master/abstrct-master.zip",
            "AbstRCT_corpus/data",
        )
    ],
    "microtexts": [
        Download(
            "https://github.com/peldszus/arg-microtexts/archive/HEAD.zip", "corpus/en", "part1"
        ),
        Download(
            "https://github.com/discourse-lab/arg-microtexts-part2/archive/HEAD.zip",
            "corpus",
            "part2",
        ),
    ],
}


def fetch(name: str, data: Path, downloads: Sequence[Download] | None = None) -> Path:
    """The corpus appears in `data` only once every split of it has been read successfully."""
    corpus = catalogue.CORPORA.get(name)
    if corpus is None or corpus.upstream is None:
        raise DataError(f"{name} is not a public corpus. `antilogy corpora list` names them.")
    folder = data / name
    downloads = downloads or DOWNLOADS.get(name)
    if not downloads:
        raise DataError(
            f"{name} has no direct link. Get it from {corpus.upstream} and unpack it in {folder}. "
            f"Its licence: {corpus.licence}."
        )
    if folder.exists():
        raise DataError(f"{folder} is already there. Delete it to download it again.")
    data.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=data, prefix=".fetching-") as scratch:
        for download in downloads:
            for path, content in _files(download):
                target = Path(scratch, name, download.into, path)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)
        for split in corpus.splits:
            catalogue.read(name, Path(scratch), split)
        Path(scratch, name).rename(folder)
    return folder


def _files(download: Download) -> Iterator[tuple[PurePosixPath, bytes]]:
    content = _get(download.url)
    if download.inside is None:
        yield PurePosixPath(download.url.rpartition("/")[2]), content
        return
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(member.file_size for member in archive.infolist()) > _LARGEST:
            raise DataError(f"{download.url} unpacks to far more than the corpus should.")
        for member in archive.infolist():
            path = PurePosixPath(*member.filename.replace("\\", "/").split("/")[1:])
            ordinary = path.parts and not any(part.startswith(".") for part in path.parts)
            if ordinary and not member.is_dir() and path.is_relative_to(download.inside):
                yield path.relative_to(download.inside), archive.read(member)
    except zipfile.BadZipFile as error:
        raise DataError(f"{download.url} is not a sound zip file. Try again later.") from error


def _get(url: str) -> bytes:
    content = bytearray()
    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=60) as response:
            for chunk in response.raise_for_status().iter_bytes():
                content += chunk
                if len(content) > _LARGEST:
                    raise DataError(f"{url} is far larger than the corpus should be.")
    except httpx.HTTPError as error:
        reason = str(error).partition("\n")[0]
        raise DataError(
            f"Could not download {url} ({reason}). Check the network, or get it by hand."
        ) from error
    return bytes(content)
