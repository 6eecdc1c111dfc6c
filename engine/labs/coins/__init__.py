"""The Coins lab: why training error says something about true error, and when it does not."""
