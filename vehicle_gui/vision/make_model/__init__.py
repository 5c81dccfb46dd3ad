"""Names the make and model of a face, by Bag of Expressions."""
