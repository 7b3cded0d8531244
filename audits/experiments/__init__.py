"""The feedback experiment: which view of a guess do people understand, and which do they prefer?"""
