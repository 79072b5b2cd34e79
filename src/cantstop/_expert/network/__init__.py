"""How a position is shown to the networks, and what their outputs mean."""
