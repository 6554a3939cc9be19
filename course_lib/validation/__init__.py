"""Is it a clustering, and is it real?"""
