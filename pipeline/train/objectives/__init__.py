"""What each kind of model is asked to do, and how its answer is scored."""
