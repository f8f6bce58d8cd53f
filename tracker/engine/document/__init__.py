"""A campaign as plain tables: the shape of its file, and of its records in the store."""
