"""What time does: to a sheet, to a psychic hold, and to what powers have yet to do."""
