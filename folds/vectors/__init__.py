"""Complex word vectors: their weights, their comparison, and the counts behind them."""
