"""What the player shows of a battle besides its events. Only a replay keeps it, and nothing in the battle reads it."""
