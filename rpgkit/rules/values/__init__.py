"""What arguments and sheets are made of: kinds of value, hints, terms and records."""
