"""Using machines, wearing them out and mending them."""
