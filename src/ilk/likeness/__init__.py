"""What is like one item, and how two texts differ."""
