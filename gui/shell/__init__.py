"""The window, and what surrounds a lab: menus, navigation, presenting, files and recovery."""
