"""What the models learn from: a corpus as content words, and the labelled links between them."""
