"""The Sightings page, and finding a vehicle by its looks."""
