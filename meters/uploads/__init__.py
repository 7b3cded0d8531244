"""Files that arrive on a page or through the feed, and are read in the background."""
