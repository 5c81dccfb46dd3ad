"""The Lists page: the watchlist and the registry."""
