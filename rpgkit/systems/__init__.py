"""The games: one package each, found through the `rpgkit.systems` entry point."""
