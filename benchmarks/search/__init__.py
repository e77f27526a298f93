"""Search: training the shipped ranker, and measuring it beside its peers."""
