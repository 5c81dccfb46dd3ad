"""What surrounds the pages: rail, menus, banners, status bar and background watching."""
