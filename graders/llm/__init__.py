"""Asks a model for replies. It holds the client, the prompt templates, and the requests and responses."""
