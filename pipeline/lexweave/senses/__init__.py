"""Groups each word's translations by meaning, under the definitions that the inputs give."""
