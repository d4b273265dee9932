"""Files and objects in, documents out."""
