"""How to tell that an agent is answering one of memcurate's jobs, so that it is neither served nor mined."""

import os
import re
from pathlib import Path

VARIABLE = "MEMCURATE_JOB"
"""It is set for the client, whose hooks inherit it."""

FOLDER_PREFIX = "memcurate-job-"
"""The client works below a temporary folder whose name begins so."""

PROMPT_MARK = "<memcurate-job/>"
"""Every prompt opens with it."""


_PRINTED_JOB = r'"id": ?"(\w+)-[0-9a-f]{16}",\s*"kind": ?"\1",\s*"instructions"'


def holds_a_job(prompt: str) -> bool:
    """Whether we sent this prompt, or a person pasted or piped a printed job into it."""
    return PROMPT_MARK in prompt or re.search(_PRINTED_JOB, prompt) is not None


def is_job_folder(folder: str) -> bool:
    return any(part.startswith(FOLDER_PREFIX) for part in Path(folder).parts)


def inside_own_run() -> bool:
    """Whether a client that is answering a job started this process. Some pass on only a few variables."""
    return VARIABLE in os.environ or is_job_folder(os.path.realpath(os.curdir))
