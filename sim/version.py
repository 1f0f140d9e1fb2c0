"""The version of the rules: all that turns a scenario and a seed into results."""

# Raise it with any change of results. A test pins the digest of every bundled scenario to it.
RULES_VERSION = 7
