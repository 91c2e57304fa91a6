"""Articles in HTML, XDXF or plain text, as the dictionaries of e-readers and look-up programs hold them."""
