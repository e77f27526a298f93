"""What a repository is about: reading it, the models, and what is built on their scores."""
