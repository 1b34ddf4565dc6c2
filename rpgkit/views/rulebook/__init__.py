"""Rules, sheets, documents and tables."""
