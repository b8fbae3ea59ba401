"""Training of the models that vidgist ships."""
