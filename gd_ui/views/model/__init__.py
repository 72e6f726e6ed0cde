"""The Model page's views."""
