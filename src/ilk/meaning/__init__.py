"""What texts mean: concept spaces and transformer vectors."""
