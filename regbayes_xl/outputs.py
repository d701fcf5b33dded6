"""Writes files whole or not at all, and never over an input."""

import shutil
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path

from regbayes_xl.problems import UserError


def check_outputs(paths: Iterable[Path], *, force: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuse early, before any long work."""
    sources = [source for source in inputs if source.exists()]
    for path in paths:
        if not path.exists():
            continue
        if any(path.samefile(source) for source in sources):
            raise UserError(f"{path} is an input, and inputs are never changed. Pick another name.")
        if path.is_dir():
            raise UserError(f"{path} is a folder. Give the name of a file.")
        if not force:
            raise UserError(f"{path} already exists. Add --force to replace it.")


def write_outputs(files: Mapping[Path, bytes], *, force: bool, inputs: Iterable[Path] = ()) -> None:
    check_outputs(files, force=force, inputs=inputs)
    drafts = {path: path.with_name(f".{uuid.uuid4().hex}.part") for path in files}
    try:
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                # Before it has any content, since the file that it replaces may be private.
                if path.exists():
                    shutil.copymode(path, draft)
                file.write(files[path])
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()
