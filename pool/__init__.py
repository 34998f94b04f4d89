"""The starter pool: a folder of recordings for each domain."""
