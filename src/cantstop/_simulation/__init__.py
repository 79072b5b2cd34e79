"""Playing many games between bots."""
