"""The hero's skeleton, mesh and clips. Metres and degrees; Y is up, the hero faces +Z and its left is +X."""
