"""The journal, with the true scene and the players' one after each move."""
