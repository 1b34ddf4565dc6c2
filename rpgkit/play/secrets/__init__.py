"""Who may read each move, and the players' copy of a game."""
