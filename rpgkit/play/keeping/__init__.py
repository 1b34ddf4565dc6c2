"""A game's file: its formats, its migrations, and keeping it safe."""
