"""The model world of a shard: its symbols, entities, facts and universals."""
