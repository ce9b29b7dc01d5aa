"""The server as its own process, driven by the official client."""

import asyncio
import os
import re
import subprocess
import sys

from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from curator.model.history import Via
from curator.model.memory import Attention, Status
from curator.tui.app import ReviewApp
from tests.helpers import approved, current, named
from tests.support import MEMCURATE
from tests.tui.driving import Review, settle, until


def client_in(folder):
    server = StdioServerParameters(
        command=MEMCURATE[0], args=[*MEMCURATE[1:], "mcp"], env=os.environ, cwd=folder
    )
    return Client(server, client_info=Implementation(name="<some-agent>", version="1"))


async def call(client, tool, *, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error is fails, result.content
    return result.content[0].text


def test_every_tool_works_while_the_app_is_open_and_shows_there_unprompted(workspace, shop):
    memory = approved(workspace, "Refunds need approval.")

    async def session():
        app = ReviewApp(shop.root, None, scan=False)
        async with app.run_test(size=(140, 40)) as pilot, client_in(shop.root) as client:
            await settle(pilot)
            assert "Refunds" not in Review(pilot).text
            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools} == {
                "remember",
                "recall",
                "get",
                "report",
                "next_job",
                "answer_job",
            }

            await call(client, "remember", text="Seed before testing.", type="procedure", paths=["tests"])
            await until(lambda: "Seed before testing." in Review(pilot).text)
            assert await call(client, "recall", query="seed") == "No approved memory matches."

            (found,) = re.findall(r"\[(\w+)\]", await call(client, "recall", query="refund"))
            assert memory.content in await call(client, "get", id=found)
            await call(client, "report", id=found, reason="They are automatic.")
            await until(lambda: memory.content in Review(pilot).text)

            assert "cannot be empty" in await call(client, "remember", text=" ", fails=True)
            assert "recall" in await call(client, "get", id="nothing", fails=True)

    asyncio.run(session())
    proposed, reported = named(workspace, "Seed before testing."), current(workspace, memory)
    assert (proposed.status, proposed.source, proposed.paths) == (Status.CANDIDATE, "some-agent", ("tests",))
    assert workspace.store.log.history(proposed.key)[0].actor.via is Via.AGENT
    assert (reported.status, reported.attention, reported.reuse_count) == (
        Status.ACTIVE,
        Attention.REPORTED,
        1,
    )


def test_outside_a_repository_it_serves_personal_memory(home):
    async def session():
        async with client_in(home) as client:
            return await call(client, "recall")

    assert "No approved memory matches" in asyncio.run(session())


def test_without_the_extra_it_says_how_to_install_it():
    program = "import sys; sys.modules['mcp'] = None; from curator.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "mcp"], capture_output=True, text=True)
    assert done.returncode == 2 and 'pip install ".[mcp]"' in done.stderr
