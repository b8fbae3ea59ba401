"""The torch modules that stages run and training trains."""
