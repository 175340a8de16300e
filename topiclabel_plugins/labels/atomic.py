"""Writing a file wholly or not at all."""

import os
import shutil
import uuid
from pathlib import Path


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Put ``data`` at ``path``. If that fails or is interrupted, what was there stays as it was.

    As with a plain write, a link is followed, a read-only file is refused, and an existing file
    keeps its permissions.
    """
    target = Path(path).expanduser().resolve()
    if target.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Give the name of a file in it.")
    if not target.parent.is_dir():
        raise FileNotFoundError(
            f"Cannot write {path}: there is no folder {target.parent}. Create it first."
        )
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"{path} is read-only. Make it writable, or choose another name.")
    # Beside the target, because a rename is atomic only within one file system.
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise type(error)(
            f"Cannot write {path}: {error.strerror}. Close it in any program that has it open, "
            "and check that the folder is writable and has room."
        ) from error
    finally:
        draft.unlink(missing_ok=True)
