"""Areas: a box of components whose one state everyone inside shares."""
