"""Who answers a decision: a bot, a Python function, or a model behind a server."""
