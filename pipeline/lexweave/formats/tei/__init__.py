"""FreeDict's TEI."""
