"""What surrounds every view: navigation, the top bar and sharing."""
