"""Measuring `ilk api`, and training the weights that it ships with."""
