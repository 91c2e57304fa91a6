"""The local review page, and review sheets."""
