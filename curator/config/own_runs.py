"""How to tell that an agent is answering one of memcurate's jobs, so that it is neither served nor mined."""

import os
from pathlib import Path

VARIABLE = "MEMCURATE_JOB"
"""It is set for the client, whose hooks inherit it."""

FOLDER_PREFIX = "memcurate-job-"
"""The client works below a temporary folder whose name begins so."""

PROMPT_MARK = "<memcurate-job/>"
"""Every prompt opens with it."""


def is_job_folder(folder: str) -> bool:
    return any(part.startswith(FOLDER_PREFIX) for part in Path(folder).parts)


def inside_own_run() -> bool:
    """Whether a client that is answering a job started this process. Some pass on only a few variables."""
    return VARIABLE in os.environ or is_job_folder(os.path.realpath(os.curdir))
