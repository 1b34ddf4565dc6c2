"""Powers and frameworks in play."""
