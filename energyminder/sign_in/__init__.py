"""Signing in through the utility's OpenID Connect provider, which names the customer's meter."""
