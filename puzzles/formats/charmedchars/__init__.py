"""The files of the CharmedChars plugin."""
