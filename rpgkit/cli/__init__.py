"""The `rpgkit` command."""

from rpgkit.cli.app import main

__all__ = ["main"]
