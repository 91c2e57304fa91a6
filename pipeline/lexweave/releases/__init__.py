"""Updates, their guards, the changes between releases, and rollback."""
