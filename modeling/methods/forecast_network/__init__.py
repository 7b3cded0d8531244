"""A convolutional network that forecasts the next day, and four ways to explain it."""
