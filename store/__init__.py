"""The SQLite database: tables, migrations, the queue, filters and queries."""
