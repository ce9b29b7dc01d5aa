"""Tells which memory files a person judges as a whole, and which ones agents read in every conversation."""

from pathlib import PurePath

from curator.clients.documents import DocumentRole, is_instruction_file, role_of
from curator.clients.registry import CLIENTS
from curator.config import SHARED_MEMORIES

_INDEX = "memory.md"
_ROOT_FILES = {name for client in CLIENTS.values() for names in client.project_files for name in names}


def is_markdown(file: str) -> bool:
    """Tell whether a memory's file is prose. A shared memory's file is a single record, like a row of a store."""
    is_prose = file.lower().endswith((".md", ".markdown")) or is_instruction_file(file)
    return is_prose and not file.startswith(f"{SHARED_MEMORIES}/")


def is_index(file: str) -> bool:
    return PurePath(file).name.lower() == _INDEX


def is_document(file: str) -> bool:
    """Tell whether a file is about one thing, as a topic, a plan or a journal is, and not a list of rules."""
    path = PurePath(file)
    if not is_markdown(file) or is_index(file):
        return False
    return role_of(path.as_posix()) not in (DocumentRole.INSTRUCTIONS, DocumentRole.ON_REQUEST)


def is_always_loaded(file: str) -> bool:
    """Tell from its place whether some client puts this file into every conversation."""
    path = PurePath(file)
    if is_index(file) or file in _ROOT_FILES:
        return True
    return path.is_absolute() and any(path in client.user_paths for client in CLIENTS.values())
