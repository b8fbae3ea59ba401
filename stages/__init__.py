"""The stages of the pipeline. They are independent of each other and print nothing."""
