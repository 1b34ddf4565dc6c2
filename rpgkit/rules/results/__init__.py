"""What a rule can give: a check, a turn, a report, a map, a document or a sheet."""
