"""How the heads are made. Nothing here runs when a drawing is scored."""
