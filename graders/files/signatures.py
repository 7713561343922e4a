"""Recognises a file by its first bytes, to give the true cause when it is not what its name says."""

import re

from graders.files.errors import BadFileError

SIZE = 512
_SAVE = "Save it as JSON Lines, CSV or Parquet"
_MISNAMED = {
    b"PAR1": ("Parquet", (".parquet", ".pq")),
    b"ARROW1": ("Arrow", (".arrow", ".feather", ".ipc")),
    b"\x1f\x8b": ("compressed with gzip", (".gz", ".tgz")),
    b"BZh91AY": ("compressed with bzip2", (".bz2", ".tbz", ".tbz2")),
    b"\xfd7zXZ": ("compressed with xz", (".xz", ".txz")),
    b"\x28\xb5\x2f\xfd": ("compressed with Zstandard", (".zst", ".zstd", ".tzst")),
    b"PK\x03\x04": ("a zip or a workbook", (".zip", ".xlsx", ".xlsm", ".eval")),
    b"\x93NUMPY": ("a NumPy array", (".npy",)),
}
_REFUSED = {
    rb"version https://git-lfs": "it is only Git LFS's pointer to the file. `git lfs pull` fetches the file",
    rb"\xd0\xcf\x11\xe0": "it is an old or encrypted Office file. Save it as .xlsx, without a password",
    rb"\x80[\x02-\x05]": f"it is a pickle, which is never loaded, since that could run code. {_SAVE}",
    rb"7z\xbc\xaf|Rar!\x1a": "7z and RAR archives are not read. Unpack it first",
    rb"SQLite format 3": "it is an SQLite database. To merge one of this program's, unpack it and name it",
    rb"%PDF-|\x89PNG|\xff\xd8\xff": "it is a PDF or a picture, and holds no table",
    rb"(?i)\s*<(?:!doctype html|html)": "it is a web page, perhaps a failed download's. Fetch the raw file",
    rb"PK\x03\x04(?s:.{26})mimetypeapplication/vnd.oasis": "it is an OpenDocument file. Save it as .xlsx",
}


def refuse_other(head: bytes, name: str) -> None:
    """Raises BadFileError if a file starts like a format that is not read, or is not the one of its name."""
    for pattern, cause in _REFUSED.items():
        if re.match(pattern, head):
            raise BadFileError(cause)
    for start, (kind, suffixes) in _MISNAMED.items():
        if head.startswith(start) and not name.lower().endswith(suffixes):
            endings = " or ".join(suffixes[:2] if start.startswith(b"PK") else suffixes[:1])
            raise BadFileError(f"it is {kind}, but its name does not say so. End its name with {endings}")
