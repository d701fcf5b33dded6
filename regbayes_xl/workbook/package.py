"""The zip file around a workbook: its parts, and the links between them."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final, NamedTuple
from urllib.parse import unquote

from lxml import etree

from regbayes_xl.problems import UserError

Element = etree._Element

# Twice as quick as zlib's default on a sheet, for a tenth more bytes.
_LEVEL: Final = 3
MEGABYTE: Final = 10**6
WORKBOOK_LIMIT: Final = 150 * MEGABYTE
CONTENT_TYPES: Final = "[Content_Types].xml"
_PART_LIMIT: Final = 20_000
_COMPOUND_FILE: Final = b"\xd0\xcf\x11\xe0"
# What zipfile, lxml and openpyxl raise on a file that is not what it claims to be.
_DAMAGE: Final = (
    zipfile.BadZipFile,
    zlib.error,
    SyntaxError,
    LookupError,
    ValueError,
    TypeError,
    EOFError,
    OSError,
    NotImplementedError,
)


class Link(NamedTuple):
    """`kind` is the last word of the relationship's type; `target` is a part or an address."""

    id: str
    kind: str
    target: str
    element: Element


def read_file(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > limit
            data = b"" if too_large else file.read(limit + 1)
    except FileNotFoundError:
        raise UserError(f"{path} does not exist.") from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    if too_large or len(data) > limit:
        raise UserError(f"{path} is larger than the limit of {limit // MEGABYTE} MB.")
    return data


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", _COMPOUND_FILE))


@contextmanager
def reporting_damage(label: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise UserError(
            f"{label} is damaged, or is not an .xlsx workbook. "
            "Open it in Excel or LibreOffice, and save it as .xlsx."
        ) from error


def open_archive(data: bytes, label: str, limit: int) -> zipfile.ZipFile:
    """Open a workbook that unpacks to at most `limit` bytes. zipfile holds it to that claim."""
    if data.startswith(_COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") not in data:
        raise UserError(
            f"{label} is an old .xls workbook, or password-protected. Save it as a plain .xlsx."
        )
    protected = UserError(f"{label} is password-protected. Save a copy without the password.")
    if data.startswith(_COMPOUND_FILE):
        raise protected
    with reporting_damage(label):
        archive = zipfile.ZipFile(io.BytesIO(data))
    entries = archive.infolist()
    if any(entry.flag_bits & 1 for entry in entries):
        raise protected
    if len(entries) > _PART_LIMIT or sum(entry.file_size for entry in entries) > limit:
        raise UserError(
            f"{label} unpacks to more than the limit of {limit // MEGABYTE} MB "
            f"in {_PART_LIMIT:,} parts."
        )
    return archive


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def link_id(element: Element) -> str | None:
    """An element's r:id, whose namespace differs between strict and ordinary workbooks."""
    return next((value for key, value in element.items() if key.endswith("}id")), None)


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def add_child(parent: Element, name: str, text: str | None = None, /, **attributes: str) -> Element:
    """Append an element in its parent's namespace."""
    child = etree.SubElement(parent, str(parent.tag).partition("}")[0] + "}" + name, attributes)
    child.text = text
    return child


def links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


class Package:
    """A workbook in memory. Changes to the trees from `xml` appear in `to_bytes`."""

    def __init__(self, data: bytes, label: str = "The workbook") -> None:
        self.label = label
        with open_archive(data, label, WORKBOOK_LIMIT) as archive, reporting_damage(label):
            self.parts = {
                entry.filename: archive.read(entry)
                for entry in archive.infolist()
                if not entry.is_dir()
            }
        self._trees: dict[str, Element] = {}
        with reporting_damage(label):
            self.workbook = self.linked("", "officeDocument")[0]

    def xml(self, part: str) -> Element:
        self._trees[part] = self.read(part)
        return self._trees[part]

    def read(self, part: str) -> Element:
        """Like `xml`, but not for changing: a large sheet's tree is then not kept in memory."""
        if part in self._trees:
            return self._trees[part]
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
        return etree.fromstring(self.parts[part], parser)

    def links(self, part: str) -> list[Link]:
        if links_part(part) not in self.parts:
            return []
        links = []
        for element in self.xml(links_part(part)):
            target = element.get("Target", "")
            if element.get("TargetMode") != "External":
                path = posixpath.normpath(posixpath.join(posixpath.dirname(part), target))
                target = path.lstrip("/")
                target = target if target in self.parts else unquote(target)
            kind = element.get("Type", "").rpartition("/")[2]
            links.append(Link(element.get("Id", ""), kind, target, element))
        return links

    def linked(self, part: str, kind: str) -> list[str]:
        """The parts of one kind that `part` links to, leaving out any that are not there."""
        return [
            link.target
            for link in self.links(part)
            if link.kind == kind and link.target in self.parts
        ]

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in self.parts.items():
                if (tree := self._trees.get(name)) is not None:
                    data = etree.tostring(
                        tree, xml_declaration=True, encoding="UTF-8", standalone=True
                    )
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, _LEVEL)
        return buffer.getvalue()
