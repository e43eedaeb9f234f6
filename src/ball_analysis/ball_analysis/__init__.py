"""Contacts and clips, found in motion captured without a ball."""
