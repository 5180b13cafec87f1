"""What the frontends share: wording and drawings. Private."""
