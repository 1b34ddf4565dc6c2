"""What a Chance answers with: its odds, or a roll."""
