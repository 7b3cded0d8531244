"""The root of the API. Each app has its own endpoints in a module called `api`."""
