"""The first run, and what the site has learnt since."""
