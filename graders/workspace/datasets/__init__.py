"""Lists the public datasets, and downloads them."""
