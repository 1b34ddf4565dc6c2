"""A seat for each player: their page, its server, and the game master's side of both."""
