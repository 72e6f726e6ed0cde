"""Downloads. Each is a pure function of its inputs, since it runs after the page has."""
