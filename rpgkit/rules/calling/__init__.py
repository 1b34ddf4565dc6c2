"""From a function to a Rule, and from its arguments to one step of play."""
