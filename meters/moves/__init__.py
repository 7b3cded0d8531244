"""The days on which the utility's present customers moved in."""
