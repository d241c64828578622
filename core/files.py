"""Reading and writing users' files."""

import os
import shutil
from pathlib import Path

from hayek.core.errors import HayekError

Pathlike = str | os.PathLike[str]

MAX_BYTES = 64 * 2**20
UNFINISHED = ".unfinished"


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise HayekError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise HayekError(f"{path}:{line}: this is not UTF-8 text; save the file as UTF-8") from None


def write_text(path: Path, text: str) -> None:
    """All or nothing: after a crash or on a full disk, the earlier file is still whole."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}{UNFINISHED}")
    try:
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise HayekError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if draft.exists():
            draft.unlink()


def unused(path: Pathlike) -> Path:
    if Path(path).exists():
        raise HayekError(f"{path} already exists; choose another name, or delete it first")
    if not Path(path).parent.is_dir():
        raise HayekError(f"cannot write {path}: there is no folder {Path(path).parent}")
    return Path(path)
