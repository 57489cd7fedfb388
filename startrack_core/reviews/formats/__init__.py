"""Bytes in; batches of text cells, with their row numbers, out."""
