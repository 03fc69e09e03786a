"""The judge of the apps track: it drives artifacts in Chromium. Plain values only, no ORM."""
