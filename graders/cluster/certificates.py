"""Creates the TLS certificates with which a cluster's members authenticate each other."""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

from graders.model.errors import UserError
from toolchains import folders
from toolchains.errors import reason

AUTHORITY, CERTIFICATE, KEY = "ca.pem", "cert.pem", "key.pem"
MISSING_EXTRA = "The cluster needs an extra: pip install 'codeeval-tui[cluster]'"

_DAYS = 3650


def folder_of(given: str | Path | None) -> Path:
    return Path(os.path.expanduser(given or folders.config_file().with_name("cluster"))).absolute()  # noqa: PTH111


def create(folder: Path) -> str:
    """Writes a cluster's certificates into a folder, and returns a message for the user.

    All members share one certificate. The authority's key is thrown away, so no other can be made.
    """
    if any((folder / name).exists() for name in (AUTHORITY, CERTIFICATE, KEY)):
        raise UserError(f"{folder} already holds certificates.")
    files = _issue()
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).touch(0o600)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise UserError(f"{folder}: {reason(error)}") from error
    return f"Wrote {folder}. Copy it to each box, and to nobody else: who has it can run code on them all."


def _issue() -> dict[str, bytes]:
    try:
        from cryptography import x509
        from cryptography.hazmat.primitives import hashes, serialization
        from cryptography.hazmat.primitives.asymmetric import ec
    except ImportError as error:
        raise UserError(MISSING_EXTRA) from error

    keys = {role: ec.generate_private_key(ec.SECP256R1()) for role in ("authority", "member")}
    names = {role: x509.Name.from_rfc4514_string(f"CN=codeeval-tui {role}") for role in keys}
    yesterday = datetime.now(UTC) - timedelta(days=1)  # the members' clocks may differ

    def certificate(role: str) -> bytes:
        builder = x509.CertificateBuilder(
            issuer_name=names["authority"],
            subject_name=names[role],
            public_key=keys[role].public_key(),
            serial_number=x509.random_serial_number(),
            not_valid_before=yesterday,
            not_valid_after=yesterday + timedelta(days=_DAYS),
        ).add_extension(x509.BasicConstraints(ca=role == "authority", path_length=None), critical=True)
        return builder.sign(keys["authority"], hashes.SHA256()).public_bytes(serialization.Encoding.PEM)

    key = keys["member"].private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return {AUTHORITY: certificate("authority"), CERTIFICATE: certificate("member"), KEY: key}
