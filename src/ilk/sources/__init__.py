"""Files, dumps and live wikis to contents."""
