"""Memory goes from one real coding agent to another. Run with `pytest -m clients`."""

import pytest

from tests.clients.layouts import each_layout, files_in, lay_out

pytestmark = pytest.mark.clients

CORRECTION = "No, never run migrations by hand in this repo, always use the quokka wrapper."
RULE = "Invoices are rounded with the wombat rule."


@pytest.fixture
def agent(bare_agent, shop):
    def set_up(key):
        client = bare_agent(key)
        shop.run("setup", client.key)
        return client

    return set_up


def approve_rule(shop):
    shop.run("approve", shop.run("add", RULE).stdout.strip())


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("kimi-code", "claude-code"),
        ("claude-code", "kimi-code"),
        ("opencode-2", "copilot-cli"),
        ("copilot-cli", "claude-code"),
    ],
)
def test_a_correction_reaches_the_other_client_until_it_is_buried(agent, shop, first, second):
    corrected, other = agent(first), agent(second)
    corrected.prompt(CORRECTION)
    shop.run("scan")
    (mined,) = [memory for memory in shop.json("list", "--json") if "quokka" in memory["content"]]
    assert "quokka" not in "".join(other.prompt("Look at the cart."))

    shop.run("approve", mined["id"])
    request = "".join(other.prompt("Look at the checkout."))
    assert "quokka" in request and mined["id"] in request

    shop.run("bury", mined["id"])
    assert "quokka" not in "".join(other.prompt("Look at the basket."))


@pytest.mark.parametrize("key", ["kimi-code", "claude-code", "copilot-cli"])
def test_a_resumed_session_has_the_packet_once(agent, shop, key):
    client = agent(key)
    approve_rule(shop)
    client.prompt("Look at the cart.")
    assert max(request.count(RULE) for request in client.prompt("Go on.", "--continue")) == 1


def test_claude_code_has_the_packet_again_after_compaction(agent, shop):
    client = agent("claude-code")
    approve_rule(shop)
    client.prompt("Look at the cart.")
    client.prompt("/compact", "--continue")
    request = client.prompt("Go on.", "--continue")[-1]
    assert "Look at the cart." not in request and request.count(RULE) == 1


@pytest.mark.parametrize("key", ["kimi-code", "claude-code", "opencode", "copilot-cli"])
def test_a_client_proposes_through_the_server(agent, shop, key):
    agent(key).prompt("Propose this: Refunds take two days.")
    (memory,) = shop.json("list", "--json")
    assert (memory["content"], memory["status"]) == ("Refunds take two days.", "candidate")
    assert key.partition("-")[0] in memory["source"]


def test_opencode_2_proposes_through_the_server(agent, shop):
    """It does not wait for a server to start, and offers its tools only to scripts."""
    script = 'return await tools.memcurate.remember({text: "Refunds take two days."})'
    calls = [["shell", {"command": "sleep 45"}], ["execute", {"code": script}]]
    agent("opencode-2").prompt("Go on.", calls=calls)
    (memory,) = shop.json("list", "--json")
    assert (memory["content"], memory["status"]) == ("Refunds take two days.", "candidate")


@pytest.mark.parametrize("key", ["codex", "gemini-cli"])
def test_the_packet_and_the_tools_reach_the_model(agent, shop, key):
    client = agent(key)
    approve_rule(shop)
    request = client.prompt("Look at the cart.")[-1]
    assert request.count(RULE) == 1
    assert "Propose something worth knowing" in request


@each_layout
def test_a_client_loads_what_we_say_that_it_does(agent, home, shop, layout):
    client = agent(layout.client)
    lay_out(layout, home, shop)
    requests = client.prompt("Look at the cart.", folder=home / layout.working_folder)
    assert files_in("".join(requests), layout) == layout.loaded.keys()
