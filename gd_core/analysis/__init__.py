"""What can be known of a problem or a run: limit, forecast, verdict, cause, cure, assumptions."""
