"""The verbs of `ilk.Index`, one module for each group of them."""
