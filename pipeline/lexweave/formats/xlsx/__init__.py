"""Workbooks: those of Excel, and for reading those of LibreOffice too."""

CREDITS_SHEET = "Sources"
CREDITS_HEADER = ["source dictionary", "licence"]
