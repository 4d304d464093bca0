"""Reading and writing users' files."""

import contextlib
import os
import stat

from attrcheck.errors import CheckError


def read(path: str, max_bytes: int) -> bytes:
    """Raises CheckError if the file is unreadable or too large."""
    try:
        with open(path, "rb") as stream:
            data = stream.read(max_bytes + 1)
    except OSError as error:
        raise CheckError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > max_bytes:
        raise CheckError(f"{path}: is larger than the limit of {max_bytes // 2**20} MB")
    return data


def replace(path: str, data: bytes, durable: bool = True) -> None:
    """Write the whole file or nothing, keeping its permissions and any link that points at it."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                device.write(data)
        else:
            _write_beside_and_swap(os.path.realpath(path), data, durable)
    except OSError as error:
        raise CheckError(f"{path}: cannot be written: {error.strerror}") from None


def _write_beside_and_swap(path: str, data: bytes, durable: bool) -> None:
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    draft = os.path.join(folder, f".{name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb") as stream:
            stream.write(data)
            stream.flush()
            if durable:
                os.fsync(stream.fileno())
        with contextlib.suppress(FileNotFoundError):
            os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(draft)


def relative(path: str) -> str:
    """Return the path with forward slashes, relative to the working directory if it lies inside."""
    prefix = os.path.join(os.getcwd(), "")
    return (os.path.normpath(path) if path else path).removeprefix(prefix).replace(os.sep, "/")


def installed_part(path: str) -> str | None:
    """`torch/_tensor.py` for a file of an installed package, else None."""
    for marker in ("site-packages/", "dist-packages/"):
        if marker in path:
            return path.rpartition(marker)[2]
    return None
