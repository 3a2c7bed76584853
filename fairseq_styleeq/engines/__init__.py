"""The code that runs each kind of bundle, and what all of them share."""
