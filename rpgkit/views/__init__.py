"""Text, HTML and SVG for odds, rolls, sheets and maps. No widgets live here."""
