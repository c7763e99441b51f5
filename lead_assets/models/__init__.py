"""The entrants, the tournament between them, and scoring with its champion."""
