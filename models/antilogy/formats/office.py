"""The zip of XML parts that Word and Excel save.

Names are matched without their namespaces, because Strict files differ only in those.
"""

import posixpath
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile


def linked_parts(archive: ZipFile, part: str, kind: str) -> dict[str, str]:
    """By each link's id, the parts of one kind that `part` links to. "" is the package itself."""
    folder, name = posixpath.split(part)
    links, present = posixpath.join(folder, "_rels", f"{name}.rels"), set(archive.namelist())
    targets = {
        link.get("Id", ""): posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))
        for link in (fromstring(archive.read(links)) if links in present else ())
        if link.get("Type", "").endswith(f"/{kind}")
    }
    return {key: target[1:] for key, target in targets.items() if target[1:] in present}


def attribute(element: Element | None, name: str = "val", default: str = "") -> str:
    attributes = () if element is None else element.items()
    return next((value for key, value in attributes if local_name(key) == name), default)


def is_on(setting: Element | None) -> bool:
    return setting is not None and attribute(setting) not in ("0", "false", "off")


def local_name(name: str) -> str:
    return name.rpartition("}")[2]
