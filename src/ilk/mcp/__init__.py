"""`ilk mcp`: the index as tools for agents."""
