"""What the reader of a guide has before its first command: a repository, an agent and its memory."""

import os
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from curator.clients import claude_slug
from tests.sources.small_stores import STORES
from tests.support import PROJECT, Checkout, write_files
from tests.transcripts.sessions import ClaudeSession

FILES = {
    "AGENTS.md": """# Shop

- Totals are summed in `src/cart/total.py`.
- Sessions are checked in `src/auth/session.py`.
- A failed payment is tried five times.
""",
    "src/cart/total.py": "def total(lines):\n    return sum(line.cents for line in lines)\n",
    "src/auth/session.py": "def is_valid(token, expected):\n    return token == expected\n",
    "src/pay/charge.py": """ATTEMPTS = 3


def charge(payment):
    return any(payment.send() for _ in range(ATTEMPTS))
""",
}
TOPICS = {
    "MEMORY.md": """- [Login](login.md) — How a login is checked
- [Checkout bug](checkout-bug.md) — The flaky checkout test
- [Releases](releases.md) — When we release
""",
    "login.md": """---
description: How a login is checked
---

Tokens are compared in `src/auth/session.py`.
""",
    "checkout-bug.md": """---
description: The flaky checkout test
---

Currently debugging the flaky checkout test in PR 412.
""",
    "releases.md": """---
description: When we release
---

Releases go out on Fridays.
""",
}


def days_ago(days):
    return datetime.now(UTC) - timedelta(days=days)


def shop(terminal, monkeypatch):
    """The reader works in a repository whose AGENTS.md is true, but for the number of payment attempts."""
    (Path.home() / ".gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.com\n")
    terminal.folder = Path.home() / "shop"
    Checkout(terminal.folder).commit(FILES, "Open the shop", days_ago(30).isoformat())


def moved_file(terminal, monkeypatch):
    checkout = Checkout(terminal.folder)
    checkout.move("src/auth/session.py", "src/auth/tokens.py")
    checkout.commit(message="Name the module after what it checks", date=days_ago(3).isoformat())


def corrected_instructions(terminal, monkeypatch):
    Checkout(terminal.folder).commit({"AGENTS.md": FILES["AGENTS.md"].replace("session.py", "tokens.py")})


def claude_memory(terminal, monkeypatch):
    folder = Path.home() / ".claude/projects" / claude_slug(Path(terminal.folder)) / "memory"
    write_files(folder, TOPICS)
    for age, name in enumerate(TOPICS, start=10):
        os.utime(folder / name, (days_ago(age).timestamp(),) * 2)


def claude_code(terminal, monkeypatch):
    """A script with fixed answers stands in for the client."""
    script = (
        f'#!/bin/sh\nPYTHONPATH="{PROJECT}" exec "{sys.executable}" -m tests.manual.scripted_agent "$@"\n'
    )
    write_files(Path.home(), {"bin/claude": script, ".claude/CLAUDE.md": ""})
    (Path.home() / "bin/claude").chmod(0o755)


def conversations(terminal, monkeypatch):
    prompts = [
        "add a refund button to the order page",
        "no, that breaks the books. a refund has to go back to the card that paid",
        "don't use the blue one here",
    ]
    session = ClaudeSession(terminal.folder)
    for prompt, reply in zip(prompts, ["Refunds now give store credit.", "Done.", "Done."], strict=True):
        session.say(prompt)
        session.reply(reply)
    session.save()


def memory_store(terminal, monkeypatch):
    texts = ["The staging server is called atlas.", "Gift cards cannot pay for shipping."]
    STORES["rekal"].build(Path.home() / ".rekal/memory.db", texts)
    write_files(Path.home(), {"notes.csv": "said,team\nStock is counted on Mondays.,shop\n"})


def team(terminal, monkeypatch):
    """The repository gets an origin, and a teammate clones it under another home folder."""
    home = Path.home()
    checkout = Checkout(terminal.folder)
    checkout.git("clone", "--bare", ".", home / "origin/shop.git")
    checkout.git("remote", "add", "origin", home / "origin/shop.git")
    checkout.git("fetch", "origin")
    checkout.git("branch", "--set-upstream-to=origin/main")
    checkout.git("clone", home / "origin/shop.git", home / "teammate/shop")
    (home / "teammate/.gitconfig").write_text("[user]\nname = Teammate\nemail = teammate@example.com\n")


def as_teammate(terminal, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.home() / "teammate"))
    terminal.folder = Path.home() / "shop"


def as_yourself(terminal, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.home().parent))
    terminal.folder = Path.home() / "shop"


def connected(terminal, monkeypatch):
    terminal.run("memcurate setup git --yes")
