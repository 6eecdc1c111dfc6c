"""The Coins lab's panel."""
