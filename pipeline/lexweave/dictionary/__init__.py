"""The table of entries that every reader makes and every writer takes."""
