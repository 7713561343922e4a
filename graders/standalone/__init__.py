"""Grades replies and runs programs as they arrive, with asyncio and without a database."""
