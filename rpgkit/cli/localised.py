"""The command line's own words, in the chosen language: its help, and its complaints."""

import re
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


def complaint(error: Any) -> RpgkitError:
    """One of the parser's errors, as one of ours."""
    context, part = error.ctx, getattr(error, "param", None)
    quoted = re.search(r"'([^']*)'|\(([^()]*)\)$", error.format_message())
    word = quoted[1] or quoted[2] if quoted else ""
    if part is not None and type(error).__name__ == "MissingParameter":
        return RpgkitError("{name} is missing. Add --help for the usage.", name=_name(part))
    if part is not None:
        return RpgkitError(
            "{name} is not valid. {help}", name=_name(part), help=translate(part.help)
        )
    if type(error).__name__ == "NoSuchOption":
        options = [
            name for known in context.command.params for name in known.opts if name[0] == "-"
        ]
        return unknown(error.option_name, options)
    if word and context and hasattr(context.command, "commands") and not word.startswith("-"):
        return unknown(word, context.command.commands)
    return RpgkitError("{value} does not fit here. Add --help for the usage.", value=shown(word))


def _name(part: Any) -> str:
    return str(part.opts[0] if part.opts[0][0] == "-" else part.metavar or part.name.upper())
