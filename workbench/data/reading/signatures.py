"""Tell a file's format by its first bytes, since many an export has the wrong ending."""

import re
from enum import Enum, auto
from typing import BinaryIO

from workbench.errors import Refusal


class Format(Enum):
    TEXT = auto()
    ZIP = auto()
    """An archive, or a workbook of the newer kinds."""
    XLS = auto()
    GZIP = auto()
    BZIP2 = auto()
    XZ = auto()
    SPSS = auto()
    SPSS_PORTABLE = auto()
    STATA = auto()
    SAS = auto()
    SAS_TRANSPORT = auto()


_FORMATS = {
    Format.ZIP: rb"PK(\x03\x04|\x05\x06)",
    Format.XLS: rb"\xd0\xcf\x11\xe0",
    Format.GZIP: rb"\x1f\x8b",
    Format.BZIP2: rb"BZh\d1AY&SY",
    Format.XZ: rb"\xfd7zXZ\0",
    Format.SPSS: rb"\$FL[23]",
    Format.SPSS_PORTABLE: rb".{40}ASCII SPSS PORT FILE",
    # Before Stata 13 a file began with its version, its byte order and a 1.
    Format.STATA: rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    Format.SAS: rb"\0{12}\xc2\xea\x81\x60",
    Format.SAS_TRANSPORT: rb"HEADER RECORD\*{7}LIB",
}

_SAVE_FROM_EXCEL = "Open it in Excel and save it as an Excel workbook (.xlsx) or as CSV."
_UNREADABLE = {
    rb"(\xef\xbb\xbf)?\s*<\?xml.*urn:schemas-microsoft-com:office:spreadsheet": (
        f"It is an Excel 2003 XML file, not a workbook. {_SAVE_FROM_EXCEL}"
    ),
    rb"(?i)((\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*<(html|head|meta|body|style|div|table)\b|MIME-Version:)": (
        f"It is a web page (HTML), not a workbook. {_SAVE_FROM_EXCEL}"
    ),
    rb"(\xef\xbb\xbf)?\s*<\?xml": "It is an XML file. Export the table as CSV instead.",
    rb"%PDF-": "It is a PDF document. Export the table as CSV or as a workbook instead.",
    rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar(\0|  \0)": "It is a compressed 7z, RAR or tar archive. Unpack it first.",
    rb"RD[AX]\d\n|X\n\0\0\0": "It is one of R's own files. Save the table from R with write.csv.",
    rb"PAR1\x15": "It is a Parquet file. Save the table as CSV instead.",
    rb"\0{12}\xc2\xea\x81\x63": "It is a SAS catalogue of labels. Open the .sas7bdat file beside it.",
    rb"\*\*COMPRESSED\*\*": "It is a SAS file made by PROC CPORT, which only SAS reads. Export it as .xpt.",
    rb".{8}ENCRYPTEDSAV": "It is an SPSS file protected by a password. Save a copy without one.",
}


def recognise(stream: BinaryIO) -> Format:
    """Return a file's format. One that is known but cannot be read is refused, with what to do about it."""
    stream.seek(0)
    start = stream.read(2048)
    stream.seek(0)
    for file_format, signature in _FORMATS.items():
        if re.match(signature, start, re.DOTALL):
            return file_format
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        start = start[2:].replace(b"\0", b"")  # markup is also saved as UTF-16
    for signature, advice in _UNREADABLE.items():
        if re.match(signature, start, re.DOTALL):
            raise Refusal(advice)
    return Format.TEXT
