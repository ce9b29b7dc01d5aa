"""The real coding agents: installed from npm, and run with an empty environment against the mock model."""

import json
import os
import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass, field, replace

import pytest

from tests.agents import mock_model
from tests.agents.mock_model import URL
from tests.support import write_files

PLATFORM = f"linux-{'arm64' if platform.machine() == 'aarch64' else 'x64'}"
NODE = f"node-{PLATFORM}@22"
# Read before the tests empty the environment: npm may need these to reach its registry.
NETWORK_SETTINGS = {
    name: value for name, value in os.environ.items() if name.upper().endswith(("_CA_CERTS", "_PROXY"))
}


@dataclass(frozen=True)
class RealClient:
    package: str
    program: str
    """Under node_modules."""
    options: tuple[str, ...]
    """They go before the prompt."""
    environment: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)


KIMI_SETTINGS = f"""\
default_model = "mock"

[providers.mock]
type = "kimi"
base_url = "{URL}/v1"
api_key = "dummy"

[models.mock]
provider = "mock"
model = "mock"
max_context_size = 200000
"""
CODEX_SETTINGS = f"""\
model = "mock"
model_provider = "mock"
approval_policy = "never"
mcp_optional_startup_grace_ms = 30000
check_for_update_on_startup = false
analytics.enabled = false

[features]
plugins = false
apps = false
daemon_auto_start = false
daemon_updates = false

[model_providers.mock]
name = "mock"
base_url = "{URL}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
"""
GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False},
}
OPENCODE_SETTINGS = {
    "model": "mock/m",
    "provider": {
        "mock": {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{URL}/v1", "apiKey": "dummy"},
            "models": {"m": {"limit": {"context": 200000, "output": 1000}}},
        }
    },
}
OPENCODE_SWITCHES = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")

REAL_CLIENTS = {
    "kimi-code": RealClient(
        "@moonshot-ai/kimi-code@2.1.0",
        ".bin/kimi",
        ("-p",),
        {"KIMI_DISABLE_TELEMETRY": "1", "KIMI_CODE_NO_AUTO_UPDATE": "1"},
        {".kimi-code/config.toml": KIMI_SETTINGS},
    ),
    "claude-code": RealClient(
        "@anthropic-ai/claude-code@2.1.358",
        f"@anthropic-ai/claude-code-{PLATFORM}/claude",
        ("--allowedTools", "mcp__memcurate", "-p"),
        {
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_AUTOUPDATER": "1",
        },
    ),
    "codex": RealClient(
        "@openai/codex@0.177.3",
        ".bin/codex",
        ("exec", "--dangerously-bypass-hook-trust"),
        {"MOCK_KEY": "dummy"},
        {".codex/config.toml": CODEX_SETTINGS},
    ),
    "gemini-cli": RealClient(
        "@google/gemini-cli@0.72.0",
        ".bin/gemini",
        ("-m", "gemini-2.5-flash", "--yolo", "-p"),
        {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_CLI_TRUST_WORKSPACE": "true"},
        {".gemini/settings.json": json.dumps(GEMINI_SETTINGS, indent=2)},
    ),
    "opencode": RealClient(
        "opencode-ai@1.19.5",
        f"opencode-{PLATFORM}/bin/opencode",
        ("run",),
        {"npm_config_offline": "true", **{f"OPENCODE_DISABLE_{name}": "1" for name in OPENCODE_SWITCHES}},
        {".config/opencode/opencode.json": json.dumps(OPENCODE_SETTINGS, indent=2)},
    ),
    "copilot-cli": RealClient(
        "@github/copilot@1.0.102",
        f"@github/copilot-{PLATFORM}/copilot",
        ("--allow-all-tools", "-p"),
        {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1", "COPILOT_MODEL": "mock"},
    ),
}
REAL_CLIENTS["opencode-2"] = replace(
    REAL_CLIENTS["opencode"],
    package=f"@opencode/cli-{PLATFORM}@2.2.5",
    program=f"@opencode/cli-{PLATFORM}/bin/opencode",
    options=("run", "--standalone"),
)


def install(cache, package):
    """Once for each cache. Returns its node_modules."""
    folder = cache / package.replace("/", "-")
    if not (folder / "installed").exists():
        folder.mkdir(exist_ok=True)
        options = ("--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder)
        subprocess.run(["npm", "install", *options, package], check=True, env=os.environ | NETWORK_SETTINGS)
        (folder / "installed").touch()
    return folder / "node_modules"


class Agent:
    """One client, installed in a throwaway home folder to work in one repository."""

    def __init__(self, key, cache, home, checkout):
        self.client, self.home, self.checkout = REAL_CLIENTS[key], home, checkout
        self.key = key.removesuffix("-2")
        self.node = install(cache, NODE) / ".bin"
        self.program = install(cache, self.client.package) / self.client.program
        write_files(home, self.client.settings)

    def prompt(self, text, *options, folder="", **script):
        """Run one turn, and return the requests that the model was sent."""
        command = [self.program, *options, *self.client.options, text]
        done, requests = self.beside_mock(command, script, folder)
        assert done.returncode == 0 and requests, done.stdout + done.stderr
        return requests

    def beside_mock(self, command, script, folder=""):
        """Run a command with the client on its PATH. `script` is as `mock_model` describes it."""
        log = self.home / "requests.jsonl"
        log.write_text("")
        log.with_suffix(".script").write_text(json.dumps(script))
        path = f"{self.program.parent}:{self.node}:{os.environ['PATH']}"
        done = subprocess.run(
            ["unshare", "-rn", sys.executable, mock_model.__file__, log, *command],
            cwd=self.checkout.root / folder,
            env={"PATH": path, "HOME": str(self.home), "LANG": "C.UTF-8"} | self.client.environment,
            capture_output=True,
            text=True,
        )
        return done, log.read_text().splitlines()


@pytest.fixture
def bare_agent(request, home, shop):
    """Gives a client by its key, without memcurate's hook and server."""
    if not all(map(shutil.which, ("npm", "unshare", "ip"))):
        pytest.skip("needs npm, unshare and ip")
    if subprocess.run(["unshare", "-rn", "true"]).returncode:
        pytest.skip("this system allows no network namespace")
    shop.commit({"README.md": "# Shop\n"})
    return lambda key: Agent(key, request.config.cache.mkdir("clients"), home, shop)
