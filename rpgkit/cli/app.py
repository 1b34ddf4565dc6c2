"""The commands and their options. Each imports what it needs when it runs, to start quickly."""

import io
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from rpgkit import __version__
from rpgkit.cli import localised
from rpgkit.errors import RpgkitError

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

What = Annotated[
    list[str],
    typer.Argument(help="Dice notation, or a rule's id and name=value… Your file may come first."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
_SYSTEM = "A system's id, or your own file: .toml or .py."
SystemId = Annotated[str, typer.Argument(metavar="SYSTEM", help=_SYSTEM)]
With = Annotated[
    list[Path] | None,
    typer.Option("--with", help="Your house rules (.toml), or your variant or game (.py)."),
]
Port = Annotated[
    int | None, typer.Option(min=1, max=65535, help="The port to listen on, from 1 to 65535.")
]
Browser = Annotated[bool, typer.Option(help="Open a browser.")]
# Notation may start with a minus sign, which is then no option.
_TAKES_NOTATION = {"ignore_unknown_options": True}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"rpgkit {__version__}")
        raise typer.Exit


@app.callback()
def options(
    lang: Annotated[str, typer.Option(help="The language: en or fr.")] = "en",
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print rpgkit's version.")
    ] = False,
) -> None:
    """Executable rules and exact odds for tabletop role-playing games."""


@app.command()
def lab(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Default: rpgkit-book.")] = Path(
        "rpgkit-book"
    ),
    port: Port = None,
    browser: Browser = True,
) -> None:
    """Copy the book and the notebooks to a folder, never over your edits, and open JupyterLab."""
    from rpgkit.cli import lab

    lab.lab(folder, port, browser)


@app.command()
def play(
    system: SystemId,
    game_file: Annotated[Path | None, typer.Argument(help="Default: ID-game.jsonl.")] = None,
    port: Port = None,
    browser: Browser = True,
    lan: Annotated[
        bool, typer.Option("--lan", help="Serve the players' seats on your network.")
    ] = False,
    proxy: Annotated[
        str, typer.Option(help="Serve the seats to an HTTPS proxy, whose public address this is.")
    ] = "",
) -> None:
    """Serve the game table as a web page. Every move is saved."""
    from rpgkit.cli.play import play

    play(system, game_file, port, browser, lan, proxy)


@app.command()
def forecast(
    party: Annotated[
        list[str], typer.Argument(metavar="PARTY...", help="Each one's file or name.")
    ],
    foe: Annotated[list[str], typer.Option(help="A foe's file or name. Give it once for each.")],
    system: Annotated[str | None, typer.Option(help=_SYSTEM)] = None,
    own: With = None,
    tactic: Annotated[str | None, typer.Option(help="The party's tactic.")] = None,
    foes_tactic: Annotated[str | None, typer.Option(help="The foes' tactic.")] = None,
    yields: Annotated[
        str, typer.Option(help="When the foes give up: never, hurt, badly_hurt or half_down.")
    ] = "never",
    foes_first: Annotated[bool, typer.Option("--foes-first", help="The foes act first.")] = False,
    seed: Annotated[int, typer.Option(help="The same seed gives the same estimate.")] = 1,
    what_if: Annotated[bool, typer.Option("--what-if", help="Add what one change buys.")] = False,
    how_many: Annotated[
        bool, typer.Option("--how-many", help="Add the curve for more of the first foe.")
    ] = False,
    show: Annotated[
        bool, typer.Option("--show", help="Add the journal of one such fight.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Say how a fight between some characters would go."""
    from rpgkit.cli.forecast import forecast

    options = {"tactic": tactic, "foes_tactic": foes_tactic, "foes_first": foes_first, "seed": seed}
    forecast(party, foe, system, own, as_json, what_if, how_many, show, yields=yields, **options)


@app.command(context_settings=_TAKES_NOTATION)
def roll(
    what: What,
    seed: Annotated[
        int | None, typer.Option(help="A whole number. The same seed gives the same roll.")
    ] = None,
    faces: Annotated[
        str | None,
        typer.Option(
            help="Real dice, such as 6,5,2,2. A reroll or an explosion follows its own die."
        ),
    ] = None,
    own: With = None,
    as_json: AsJson = False,
) -> None:
    """Roll dice or a rule."""
    from rpgkit.cli import dice

    dice.roll(what, own, seed, faces, as_json)


@app.command(context_settings=_TAKES_NOTATION)
def odds(what: What, own: With = None, as_json: AsJson = False) -> None:
    """Give the exact odds of dice or of a rule."""
    from rpgkit.cli import dice

    dice.odds(what, own, as_json)


@app.command()
def rules(
    system: Annotated[str | None, typer.Argument(help=_SYSTEM)] = None,
    as_json: AsJson = False,
) -> None:
    """List the rules of one system, or of all."""
    from rpgkit.cli import listings

    listings.rules(system, as_json)


@app.command()
def new(
    system: SystemId,
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The character's file.")],
) -> None:
    """Write a character, ready to edit."""
    from rpgkit.cli import listings

    listings.new(system, file)


@app.command()
def sheet(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The character's file.")],
    html: Annotated[Path | None, typer.Option(help="Write a page to print.")] = None,
    own: With = None,
) -> None:
    """Show a character's sheet, or a saved document such as a map."""
    from rpgkit.cli import listings

    listings.sheet(file, html, own)


@app.command()
def screen(
    system: SystemId,
    html: Annotated[Path | None, typer.Option(help="Write a page to print.")] = None,
) -> None:
    """Show a system's one-page screen."""
    from rpgkit.cli import listings

    listings.screen(system, html)


@app.command()
def table(
    table_id: Annotated[
        str | None, typer.Argument(metavar="[TABLE]", help="A table's id. Default: list them.")
    ] = None,
    file: Annotated[Path | None, typer.Argument(help="Your own version, CSV or xlsx.")] = None,
    export: Annotated[Path | None, typer.Option(help="Write it to a CSV or xlsx file.")] = None,
) -> None:
    """Show a table that you may replace, or check and show your own."""
    from rpgkit.cli import tables

    tables.table(table_id, file, export)


@app.command()
def check(
    paths: Annotated[list[Path] | None, typer.Argument(help="Notebooks or folders.")] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Store fresh outputs and figures.")
    ] = False,
    own: Annotated[
        list[Path] | None,
        typer.Option("--with", help="List what these house rules would change, and write nothing."),
    ] = None,
) -> None:
    """Run notebooks, and fail if an output or a figure in their prose is out of date."""
    from rpgkit.checking.notebooks import find
    from rpgkit.cli import notebooks

    if own and refresh:
        raise RpgkitError("--with writes nothing, so it cannot go with --refresh.")
    found = find(paths or [Path()])
    if refresh:
        notebooks.refresh(found)
    elif not (notebooks.list_changes(found, own) if own else notebooks.check(found)):
        raise typer.Exit(1)


@app.command()
def site(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The folder that holds book/. Default: this one.")
    ] = Path(),
    out: Annotated[Path | None, typer.Option(help="Default: DIR/book/_build/html.")] = None,
    package: Annotated[
        list[str] | None, typer.Option(help="A package of yours, as pip names it. Once for each.")
    ] = None,
    translation: Annotated[
        list[str] | None, typer.Option(help="The same book in another language, as fr=DIR.")
    ] = None,
    own: With = None,
) -> None:
    """Build a book as a static site that runs in the reader's browser."""
    from rpgkit.cli.site import site

    site(folder, out, package or [], translation or [], own or [])


@app.command("translate")
def translate_book(
    paths: Annotated[list[Path] | None, typer.Argument(help="Pages or folders.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write the French edition to this folder, and run it.")
    ] = None,
) -> None:
    """Bring the French catalogues of the book in this folder up to date."""
    from rpgkit.cli import translation

    if out:
        translation.publish(Path(), paths or [], out.expanduser())
    elif not translation.update(Path(), paths or []):
        raise typer.Exit(1)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        sys.exit(run(sys.argv[1:]))
    except RpgkitError as error:
        from rpgkit.views.drawing.text import harmless

        print(harmless(str(error)), file=sys.stderr)
        sys.exit(2)


def run(words: list[str]) -> int:
    words = localised.take_language(words) or ["--help"]
    group: Any = typer.main.get_command(app)
    localised.prepare(group, words)
    try:
        return int(group.main(words, prog_name="rpgkit", standalone_mode=False) or 0)
    except Exception as error:
        # The parser's errors share no class that every version of Typer exports.
        if hasattr(error, "format_message"):
            raise localised.complaint(error) from None
        from rpgkit.cli.own_files import at_its_line

        if theirs := at_its_line(error):
            raise theirs from None
        raise
