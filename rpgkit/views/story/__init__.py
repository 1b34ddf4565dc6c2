"""What was played: the journal, the recap and the evening's luck."""
