"""Keeps a file that copies, replaces or accompanies another as private as the original."""

import os
import stat
from contextlib import suppress
from pathlib import Path

_ACL = "system.posix_acl_access"


def create_like(original: Path, path: Path) -> int:
    """Creates a file with the original's permissions, and returns a descriptor for writing to it."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    copy_permissions(original, path)
    return descriptor


def copy_permissions(original: Path, path: Path, at_most: int = 0o777) -> None:
    """Gives a file or folder the original's owner, group, mode and access list, as far as this user may.

    Its owner can always read and write it. It is never opened, since that would free SQLite's locks on it.
    """
    # Some file systems have no permissions, and only its owner may change those of a file.
    with suppress(OSError):
        wanted = original.stat()
        mode = _mode_for(path, wanted.st_mode) & at_most
        path.chmod(mode & 0o700 | 0o600)
        for owner, group in ((-1, wanted.st_gid), (wanted.st_uid, -1)):
            with suppress(OSError):
                os.chown(path, owner, group)
        with suppress(OSError):
            os.removexattr(path, _ACL)  # which it may have inherited from its folder
        has_group = path.stat().st_gid == wanted.st_gid
        if acl := _acl_of(original):
            if not has_group:
                return
            os.setxattr(path, _ACL, acl)
        # Its group is a different one, so the group gets only the rights that everybody had.
        elif not has_group:
            everybody = mode & (mode >> 3) & 0o7
            mode = mode & 0o700 | everybody << 3 | everybody
        path.chmod(mode | 0o600)


def restrict_to(original: Path, path: Path) -> None:
    """Removes from a file or folder any right that it gives to others and the original does not."""
    with suppress(OSError):
        wanted, present = original.stat(), path.lstat()
        if stat.S_ISLNK(present.st_mode) or not present.st_mode & 0o077:
            return
        allows_more = present.st_mode & 0o077 & ~_mode_for(path, wanted.st_mode)
        if allows_more or present.st_gid != wanted.st_gid or _acl_of(path) != _acl_of(original):
            copy_permissions(original, path, at_most=present.st_mode)


def _mode_for(path: Path, mode: int) -> int:
    """Returns the original's mode for this path.

    A folder may be entered by those who may read the original.
    """
    return mode & 0o777 | ((mode & 0o444) >> 2 if path.is_dir() else 0)


def _acl_of(path: Path) -> bytes:
    try:
        return os.getxattr(path, _ACL)
    except OSError:
        return b""
