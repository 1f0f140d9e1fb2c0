"""Works out the exact chances of a ruleset's attacks, for every state that a battle can reach."""
