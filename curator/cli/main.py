"""The `memcurate` command: finds the verb, runs it, and turns failures into one line."""

import gc
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from curator import __version__
from curator.cli.options import Db, Repo
from curator.errors import CuratorError
from curator.text.display import one_line

# Each verb's `module:function` in this package, by help panel. Only the verb that runs is imported.
VERBS = {
    "Review": {
        "demo": "review:demo",
        "scan": "scan:scan",
        "sources": "scan:sources",
        "list": "browse:list_memories",
        "show": "browse:show",
        "grave": "browse:grave",
        "stats": "stats:stats",
    },
    "Verdicts": {
        "add": "verdicts:add",
        "approve": "verdicts:approve",
        "supersede": "verdicts:supersede",
        "bury": "verdicts:bury",
        "restore": "verdicts:restore",
        "edit": "verdicts:edit",
        "undo": "verdicts:undo",
        "sweep": "verdicts:sweep",
        "secret": "secrets:secret",
        "purge": "purge:purge",
        "apply": "apply:apply",
    },
    "Audit": {
        "audit": "audit:audit",
        "dismiss": "audit:dismiss",
    },
    "Ask your agent": {
        "ask": "ask:ask",
        "answer": "ask:answer",
    },
    "Agents and teams": {
        "context": "agents:context",
        "mcp": "agents:mcp",
        "hook": "agents:hook",
        "setup": "agents:setup",
        "export": "sharing:export",
        "share": "sharing:share",
        "trust": "sharing:trust",
    },
    "Installation": {
        "doctor": "doctor:doctor",
        "embed": "embed:embed",
        "project": "project:project",
    },
}
EXIT_FAILURE = 2
EXIT_INTERRUPTED = 130


class Verb(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _hide_types_of_flags(self.get_params(ctx))
        super().format_help(ctx, formatter)


class LazyVerbs(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _hide_types_of_flags(self.get_params(ctx))
        super().format_help(ctx, formatter)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        verbs = self.list_commands(ctx)
        if args[0] not in verbs and not ctx.resilient_parsing:
            from difflib import get_close_matches

            near = get_close_matches(args[0], verbs, n=1)
            remedy = f"Did you mean `{near[0]}`?" if near else "See `memcurate --help`."
            raise CuratorError(f"There is no command {args[0]!r}", remedy)
        return super().resolve_command(ctx, args)

    def list_commands(self, ctx: Any) -> list[str]:
        return [name for verbs in VERBS.values() for name in verbs]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        for panel, verbs in VERBS.items():
            if cmd_name in verbs:
                module, function = verbs[cmd_name].split(":")
                single = typer.Typer(add_completion=False, rich_markup_mode="markdown")
                register = single.command(cmd_name, cls=Verb, rich_help_panel=panel)
                register(getattr(import_module(f"curator.cli.{module}"), function))
                return typer.main.get_command(single)
        return None


def _hide_types_of_flags(parameters: list[Any]) -> None:
    """Typer would list a flag as `--json <bool>`, as if it took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""


app = typer.Typer(
    name="memcurate",
    cls=LazyVerbs,
    rich_markup_mode="markdown",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def root(
    ctx: typer.Context,
    repo: Repo = None,
    db: Db = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Review what coding agents remember. With no command, opens the review app."""
    if version:
        print(f"memcurate {__version__}")
        raise typer.Exit
    if ctx.invoked_subcommand is None:
        from curator.cli.review import review

        review(repo, db)
    elif repo or db:
        cause = "--repo and --db go after the command's name"
        raise CuratorError(cause, f"Run `memcurate {ctx.invoked_subcommand} --repo DIR --db FILE`.")


def main() -> None:
    # sqlite-utils imports these whenever they are installed, which takes longer than most commands.
    for unused in "numpy", "pandas":
        sys.modules.setdefault(unused, None)  # type: ignore[arg-type]
    # Scans and audits make millions of objects and few cycles, so frequent collections only cost time.
    gc.set_threshold(50_000)
    for stream in sys.stdout, sys.stderr:
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
    try:
        try:
            _run()
        finally:
            gc.freeze()  # Spares the exit a last collection, which takes a tenth of a quick command.
            sys.stdout.flush()
    except CuratorError as error:
        _fail(str(error), error.exit_code)
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
    except BrokenPipeError:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        _fail(f"{error.strerror or error}{where}. Check the disk's space and permissions.", EXIT_FAILURE)


def _run() -> None:
    """Every commit waits for the hook. Its line needs no parser, and building one takes a quarter of its time."""
    if sys.argv[1:] not in (["audit"], ["audit", "--staged"]):
        app()
        return
    from curator.cli.audit import audit

    try:
        audit(staged="--staged" in sys.argv)
    except typer.Exit as stop:
        sys.exit(stop.exit_code)


def _fail(message: str, code: int) -> None:
    from curator.text.redaction import redact

    # The message may repeat an argument, and a key can be pasted in place of one.
    print(f"memcurate: {one_line(redact(message))}", file=sys.stderr)
    sys.exit(code)
