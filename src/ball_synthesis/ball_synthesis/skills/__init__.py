"""Our skills. Each is registered under the entry point group `ball.skills`, as anyone else's is."""
