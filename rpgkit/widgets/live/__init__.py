"""What every live view runs on: commands, templates, work behind the page, and the widget."""
