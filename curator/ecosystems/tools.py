"""The files that show which tools a project uses."""

from curator.ecosystems.manifests import parse_json

NODE_LOCKFILES = {
    "npm": ("package-lock.json", "npm-shrinkwrap.json"),
    "pnpm": ("pnpm-lock.yaml",),
    "yarn": ("yarn.lock",),
    "bun": ("bun.lock", "bun.lockb"),
}
PYTHON_LOCKFILES = {
    "uv": ("uv.lock",),
    "poetry": ("poetry.lock",),
    "pdm": ("pdm.lock",),
    "pipenv": ("Pipfile.lock",),
}
LOCKFILES = NODE_LOCKFILES | PYTHON_LOCKFILES

_MARKER_TABLE = """
    pipenv: Pipfile; pixi: pixi.lock; conda: environment.yml;
    maven: pom.xml; gradle: build.gradle; sbt: build.sbt; bazel: MODULE.bazel; cmake: CMakeLists.txt;
    meson: meson.build; cocoapods: Podfile; carthage: Cartfile; spm: Package.swift; conan: conanfile.;
    vcpkg: vcpkg.json; deno: deno.json; nx: nx.json; turborepo: turbo.json; lerna: lerna.json; makefile: Makefile;
    justfile: justfile; taskfile: Taskfile.; githubactions: .github/workflows; gitlabci: .gitlab-ci.yml;
    circleci: .circleci; jenkins: Jenkinsfile; travis: .travis.yml; buildkite: .buildkite; vercel: vercel.json;
    netlify: netlify.toml; fly.io: fly.toml; cloudflare: wrangler.; pulumi: Pulumi.yaml; terraform: main.tf;
    cdk: cdk.json; ruff: ruff.toml .ruff.toml; biome: biome.json; prettier: .prettierrc; tox: tox.ini;
    nox: noxfile.py; mkdocs: mkdocs.yml; husky: .husky; lefthook: lefthook.yml; nvm: .nvmrc; mise: mise.toml;
    asdf: .tool-versions; typescript: tsconfig.json
"""


def marker_files() -> dict[str, tuple[str, ...]]:
    """Return each tool with how the names of the files that show its use begin."""
    markers: dict[str, tuple[str, ...]] = dict(LOCKFILES)
    for entry in _MARKER_TABLE.split(";"):
        tool, _, starts = entry.strip().partition(":")
        markers[tool] = tuple(starts.split())
    return markers


def declared_manager(package_json: str) -> str:
    """Return the name in the field `packageManager`, or an empty text."""
    return str(parse_json(package_json).get("packageManager") or "").partition("@")[0]
