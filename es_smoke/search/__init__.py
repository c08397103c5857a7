"""Search engines: the top k hits for these queries, in one index version."""
