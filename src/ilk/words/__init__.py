"""Help with words: spelling, suggestions and tags."""
