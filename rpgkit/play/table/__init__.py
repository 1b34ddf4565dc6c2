"""Game, layer by layer: kept, undone, played, and proposed from a seat."""
