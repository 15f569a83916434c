"""From scores item by item to metrics, intervals and paired tests."""
