"""Is this fight fair? Exact answers, and estimates."""
