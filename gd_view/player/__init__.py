"""One generic component that animates figures in the browser."""
