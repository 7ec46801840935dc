"""Tables, increments and queries: all of lexdb's SQL."""
