"""What every stage shares: the transcript record, errors, progress and model loading."""
