"""Text tables, and what all tables share."""
