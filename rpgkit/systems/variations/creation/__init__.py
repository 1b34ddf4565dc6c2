"""Creating a character: what was bought, what it costs, and what it gives."""
