"""The rules of 18Mag."""
