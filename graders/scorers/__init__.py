"""The scorers, each of which gives a sample a further verdict under a name of its own."""
