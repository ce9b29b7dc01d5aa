"""The names of well-known tools and operating systems, in lower case."""

from collections.abc import Iterator

# A line gives what some tools are for, and then the tools, of which a project picks one.
# A name that ends in `?` is an ordinary word too, so it means the tool only beside one of its alternatives.
_ALTERNATIVES = """
install package dependency manage script run: npm pnpm yarn bun
install package dependency manage environment python virtual: pip uv poetry pipenv conda pdm hatch piptools rye? pixi
install package dependency manage: cocoapods carthage? spm swiftpm
install package dependency manage: conan? vcpkg
install package manage: homebrew macports nix
version manage install: nvm fnm volta asdf mise? pyenv rbenv rvm
build dependency manage system: maven gradle sbt bazel
build system: cmake meson bazel autotools
build package backend: setuptools hatchling flit? maturin
build bundle: webpack vite rollup? esbuild parcel? rspack turbopack tsup rolldown
build monorepo task: nx turborepo lerna
task runner run: makefile justfile taskfile
runtime run: node deno bun
format: black? ruff yapf autopep8
format: prettier biome dprint oxfmt
format: gofmt gofumpt
lint: ruff flake8 pylint
lint: eslint biome oxlint tslint
lint format: ktlint detekt ktfmt
typecheck type check: mypy pyright pyre ty? basedpyright pyrefly
test runner unit: pytest unittest nose?
test runner unit: jest vitest mocha? jasmine? ava? karma?
test runner unit: rspec minitest
test runner unit: junit testng spock? kotest
test runner unit: xunit nunit mstest
test runner unit: phpunit pest?
test runner unit: googletest gtest catch2
test e2e browser: playwright cypress selenium puppeteer webdriverio
test runner session: tox nox
hook git manage: husky lefthook
database data store primary: postgres mysql mariadb sqlite mongodb oracle? sqlserver dynamodb cassandra?
: redis postgres mysql sqlite mongodb dynamodb s3
cache store: redis memcached valkey
queue message broker event: kafka rabbitmq sqs nats? pulsar? activemq pubsub redis
job queue background task: celery rq dramatiq huey? arq
job queue background: sidekiq resque delayed_job good_job solid_queue
search index: elasticsearch opensearch solr meilisearch algolia typesense
warehouse data: snowflake? bigquery redshift databricks clickhouse duckdb
pipeline orchestrate schedule: airflow? dagster prefect? luigi?
orm database query access: prisma drizzle typeorm sequelize knex kysely
orm database query access: sqlalchemy peewee tortoise? sqlmodel
orm database query access: gorm sqlx sqlc ent? diesel?
orm database query access: hibernate jooq mybatis
migrate database schema: flyway liquibase alembic
web api: django flask fastapi litestar
web api: express? fastify koa hono nestjs
web api router: gin? echo? fiber? chi?
web api: axum actix rocket? warp?
async runtime: tokio smol?
async: asyncio trio? gevent
ui component: react vue angular svelte solidjs preact
web: nuxt remix astro gatsby sveltekit
ui view screen: swiftui uikit
store persistence data: coredata swiftdata realm?
inject dependency injection: hilt? koin dagger?
state manage: redux zustand mobx jotai recoil? pinia vuex
state manage: riverpod bloc? getx
data get: reactquery swr
style css component: tailwind bootstrap styledcomponents cssmodules emotion? sass
ui component: mui chakra? antd shadcn mantine
http client request call: requests? httpx aiohttp urllib3 urllib
http client request call: axios ky? superagent fetch?
date time: moment? dayjs datefns luxon
validate schema: zod yup? joi valibot ajv
model data validate: pydantic dataclasses? attrs? msgspec marshmallow?
cli argument parse: argparse click? typer? docopt
log: loguru structlog
log: winston? pino bunyan
log: zap? zerolog logrus slog?
log: log4j logback
json serialize: jackson gson moshi
dataframe data: pandas polars
model train: pytorch tensorflow jax keras
plot chart: matplotlib plotly seaborn altair bokeh?
doc build site: sphinx? mkdocs docusaurus vitepress hugo? jekyll
ci pipeline run: githubactions gitlabci circleci jenkins travis? buildkite azurepipelines teamcity
host deploy cloud: aws gcp azure heroku vercel netlify cloudflare digitalocean hetzner fly.io railway
infrastructure provision manage: terraform pulumi cloudformation cdk opentofu bicep
provision config manage: ansible puppet? chef? saltstack
container image build: docker podman
container orchestrate deploy: kubernetes nomad? ecs swarm?
deploy manifest: helm kustomize
image base: alpine? debian ubuntu distroless
proxy reverse: nginx apache? caddy traefik haproxy
serve: gunicorn uvicorn uwsgi hypercorn
error track report monitor: sentry rollbar bugsnag honeybadger
metric monitor: datadog prometheus? newrelic
ticket track: jira linear? trello asana youtrack
host code: github gitlab bitbucket gitea
payment process: stripe paypal braintree adyen paddle?
email mail: sendgrid mailgun postmark? ses? resend?
authentication login: auth0 okta keycloak cognito clerk?
api: rest? graphql grpc soap? trpc
editor: vim neovim emacs vscode intellij
shell script: bash zsh fish powershell
module: esm commonjs
compile compiler: gcc clang msvc
icon: lucide heroicons fontawesome phosphor? feather? tabler
route router: approuter pagesrouter
i18n translate: i18next formatjs lingui
animate animation: framer? gsap
chart: recharts d3 echarts highcharts chart.js
error: thiserror anyhow? eyre? snafu?
cli argument parse: clap? structopt argh?
cli command: cobra? urfave kong?
assert test: testify? gomega
mock test: mockito mockk easymock
template view: erb haml slim?
template: jinja mako handlebars? ejs pug?
database migrate: goose? atlas? dbmate
dependency update upgrade: renovate? dependabot
feature flag: launchdarkly unleash? flagsmith growthbook statsig
experiment track: mlflow wandb neptune? comet?
analytics track: posthog mixpanel amplitude? plausible? matomo
diagram draw: mermaid? plantuml excalidraw graphviz drawio
game engine: unity? godot unreal?
"""
_WITHOUT_ALTERNATIVES = """
bunx npx uvx pipx venv virtualenv python python3 cargo rust java kotlin dotnet git gh jq yq sed grep rg ripgrep curl
cmd wsl brew sudo tsc typescript javascript js tailwindcss daisyui vue2 vue3 nextjs rails laravel phoenix spring
jquery postgresql mongo supabase firebase lodash pathlib kubectl mcp nvim xcode swift php ruby golang npx storybook
scss electron tauri flutter expo vuetify numpy jupyter
"""

SYSTEM_NAMES = """
windows mac macos macbook osx linux ubuntu debian fedora arch nixos android ios ipad iphone safari ie ie11
"""


def alternative_tools() -> Iterator[tuple[list[str], list[str]]]:
    """Yield each purpose, as words, with the tools that serve it."""
    for line in _ALTERNATIVES.strip().splitlines():
        purpose, _, tools = line.replace("?", "").partition(":")
        yield purpose.split(), tools.split()


def unmistakable_tool_names() -> set[str]:
    """Return the names that can be taken for a tool wherever they stand."""
    names = _WITHOUT_ALTERNATIVES.split()
    for line in _ALTERNATIVES.strip().splitlines():
        names += line.partition(":")[2].split()
    return {name for name in names if not name.endswith("?")}
