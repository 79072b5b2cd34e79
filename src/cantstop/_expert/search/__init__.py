"""Looking ahead with the networks."""
