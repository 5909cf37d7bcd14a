"""The browser page and its WebSocket, which is one more way into the game server that telnet uses."""
