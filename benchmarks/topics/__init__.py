"""Topics: training the shipped model, and measuring it beside Topical's."""
