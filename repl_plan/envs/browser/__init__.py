"""Web pages in a real Chromium, read as accessibility trees."""
