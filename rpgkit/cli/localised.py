"""The command line's own words, in the chosen language: its help, and its complaints."""

from collections.abc import Callable
from functools import partial
from typing import Any

import rpgkit
from rpgkit.errors import RpgkitError, shown, unknown
from rpgkit.language import translate


def take_language(words: list[str]) -> list[str]:
    """Apply `--lang`, wherever it stands. It must be known before any help is written."""
    split = [part for w in words for part in (w.split("=", 1) if w.startswith("--lang=") else [w])]
    while "--lang" in split[:-1]:
        position = split.index("--lang")
        rpgkit.set_language(split[position + 1])
        del split[position : position + 2]
    return split


def help_text(context: Any) -> str:
    command = context.command
    rows = {
        " / ".join([*part.opts, *part.secondary_opts])
        if part.opts[0][0] == "-"
        else _name(part): part.help
        for part in command.params
    } | {name: inner.help for name, inner in getattr(command, "commands", {}).items()}
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    lines = [translate("Usage: {usage}", usage=usage), "", translate(command.help), ""]
    width = max(map(len, rows))
    return "\n".join(
        lines + [f"  {name:{width}}  {translate(text or '')}" for name, text in rows.items()]
    )


def prepare(group: Any, words: list[str]) -> None:
    """Refuse an unknown command or a word too many here: the parser names them only in English."""
    if not words[0].startswith("-") and words[0] not in group.commands:
        raise unknown(words[0], group.commands)
    group.get_help = help_text
    for command in group.commands.values():
        command.get_help = help_text
        command.allow_extra_args = True
        command.invoke = partial(_invoke, command.invoke)


def _invoke(invoke: Callable[[Any], object], context: Any) -> object:
    if context.args:
        extra = shown(" ".join(context.args))
        raise RpgkitError("{value} does not fit here. Add --help for the usage.", value=extra)
    return invoke(context)


def complaint(error: Any) -> RpgkitError:
    """One of the parser's errors, as one of ours."""
    kind, part = type(error).__name__, getattr(error, "param", None)
    if part is not None and kind == "MissingParameter":
        return RpgkitError("{name} is missing. Add --help for the usage.", name=_name(part))
    if part is not None:
        return RpgkitError(
            "{name} is not valid. {help}", name=_name(part), help=translate(part.help)
        )
    if kind == "NoSuchOption":
        known = [name for part in error.ctx.command.params for name in part.opts]
        return unknown(error.option_name, [name for name in known if name[0] == "-"])
    if kind == "BadOptionUsage":
        return RpgkitError(
            "{name} lacks its value, or takes none. Add --help for the usage.",
            name=error.option_name,
        )
    return RpgkitError("This is not a command. Add --help for the usage.")


def _name(part: Any) -> str:
    return str(part.opts[0] if part.opts[0][0] == "-" else part.metavar or part.name.upper())
