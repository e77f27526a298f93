"""Which API does this, and where is it explained?"""
