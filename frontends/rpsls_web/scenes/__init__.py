"""What each browser is sent. A scene is built from one seat's view, never from the match."""
