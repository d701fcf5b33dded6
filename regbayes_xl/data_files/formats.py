"""What kind of file some bytes are. Contents decide, since programs often write a false ending."""

import io
import re
import zipfile
from contextlib import suppress
from enum import Enum
from pathlib import PurePath
from typing import Final

from regbayes_xl.problems import UserError
from regbayes_xl.workbook.package import is_workbook


class Format(Enum):
    TEXT = "text"
    XLSX = "an .xlsx workbook"
    XLS = "an .xls workbook"
    XLSB = "an .xlsb workbook"
    ODS = "an .ods spreadsheet"
    SPSS = "an SPSS data file"
    STATA = "a Stata data file"


ENDINGS: Final = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".dat", ".tab", ".iqdat"), Format.TEXT),
    **dict.fromkeys((".xlsx", ".xlsm"), Format.XLSX),
    **dict.fromkeys((".sav", ".zsav"), Format.SPSS),
    ".xls": Format.XLS,
    ".xlsb": Format.XLSB,
    ".ods": Format.ODS,
    ".dta": Format.STATA,
}
_COPY: Final = "Copy its table, and paste it on the data sheet"
_CONVERT: Final = "Export its table as CSV from the program that made it"
# Endings, the bytes that it starts with, what it is, and the way to a file that is read.
_OTHERS: Final = (
    ("rds rda rdata", rb"RD[XA][23]\n|X\n\0\0\0", "an R data file", "In R, save it with write.csv"),
    ("sas7bdat xpt", rb"HEADER RECORD\*|\0{12}\xc2\xea\x81", "a SAS data file", "Use PROC EXPORT"),
    ("por", rb"", "an SPSS portable file", "In SPSS, save it as .sav"),
    ("spv spo sps", rb"", "SPSS output or syntax", "Give the data file, which ends in .sav"),
    ("mat", rb"MATLAB \d", "a MATLAB file", "In MATLAB, save it with writetable"),
    ("jasp", rb"", "a JASP file", "In JASP, choose Export Data, and CSV"),
    ("omv", rb"", "a jamovi file", "In jamovi, choose Export, and CSV"),
    ("jmp", rb"", "a JMP data table", _CONVERT),
    ("mtw mpj mwx mpx", rb"", "a Minitab file", _CONVERT),
    ("pzf pzfx prism", rb"", "a GraphPad Prism file", _CONVERT),
    ("edat edat2 edat3 emrg2 emrg3", rb"", "an E-Prime file", "In E-DataAid, export it as text"),
    ("psydat", rb"", "a PsychoPy data file", "Give the .csv file that PsychoPy wrote beside it"),
    ("numbers", rb"", "an Apple Numbers file", "In Numbers, choose Export To, and Excel"),
    ("fods", rb"", "a flat OpenDocument spreadsheet", "In LibreOffice, save it as .ods"),
    ("gsheet", rb"", "a link to Google Sheets", "Download the sheet as .xlsx"),
    ("parquet", rb"PAR1\x15", "a Parquet file", _CONVERT),
    ("feather arrow", rb"ARROW1\0", "an Arrow file", _CONVERT),
    ("h5 hdf5", rb"\x89HDF", "an HDF5 file", _CONVERT),
    ("pkl pickle npy npz", rb"\x93NUMPY", "a Python data file", "In Python, save it as CSV"),
    ("sqlite mdb accdb dbf", rb"SQLite format 3", "a database", "Export one table of it as CSV"),
    ("json jsonl", rb"", "a JSON file", _CONVERT),
    ("pdf", rb"%PDF-", "a PDF document", _COPY),
    ("doc docx odt rtf", rb"\{\\rtf", "a word processor's document", _COPY),
    ("ppt pptx odp", rb"", "a presentation", _COPY),
    (
        "png jpg jpeg gif tif tiff",
        rb"\x89PNG|\xff\xd8\xff",
        "a picture",
        "Give the data's own file",
    ),
    ("zip gz bz2 xz 7z rar tar", rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a", "an archive", "Unpack it first"),
)
_OLD_STATA: Final = re.compile(rb"[\x66-\x73][\x01\x02]\x01")
_ODS: Final = b"mimetypeapplication/vnd.oasis.opendocument.spreadsheet"


def format_of(data: bytes, name: str) -> Format:
    """A format that is not read is refused by its name."""
    ending = PurePath(name).suffix.lower()
    if data.startswith((b"$FL2", b"$FL3")):
        return Format.SPSS
    if data.startswith(b"<stata_dta>") or _OLD_STATA.match(data):
        return Format.STATA
    if data[8:17] == b"ENCRYPTED":
        raise UserError(f"{name} is password-protected. Save a copy without the password.")
    for endings, start, what, advice in _OTHERS:
        if ending[1:] in endings.split() or (start and re.match(start, data)):
            raise UserError(f"{name} is {what}, which regbayes does not read. {advice}.")
    if is_workbook(data):
        return _workbook_format(data, ENDINGS.get(ending))
    claimed = ENDINGS.get(ending, Format.TEXT)
    if claimed in (Format.SPSS, Format.STATA, Format.XLSB, Format.ODS) and b"\0" in data[:4096]:
        raise damaged(name, claimed)
    return Format.TEXT


def _workbook_format(data: bytes, claimed: Format | None) -> Format:
    if not data.startswith(b"PK"):
        protected = "EncryptedPackage".encode("utf-16-le") in data
        return Format.XLSX if protected else Format.XLS
    if _ODS in data[:128]:
        return Format.ODS
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
        parts = zipfile.ZipFile(io.BytesIO(data)).namelist()
        if "content.xml" in parts:
            return Format.ODS
        return Format.XLSB if "xl/workbook.bin" in parts else Format.XLSX
    return claimed if claimed in (Format.XLSB, Format.ODS) else Format.XLSX


def damaged(name: str, kind: Format) -> UserError:
    return UserError(
        f"{name} is damaged, or is not {kind.value}. Open it in the program that made it, and save "
        "it again."
    )
