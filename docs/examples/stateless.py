"""A best of 3 for a program that keeps nothing between requests, such as a web hook."""

from collections.abc import MutableMapping

import rpsls


def handle(database: MutableMapping[str, str], user: str, text: str) -> str:
    """The reply to one message. What is saved holds secrets, so it must not go to the user."""
    if saved := database.get(user):
        sitting = rpsls.Sitting.from_json(saved)
    else:
        sitting = rpsls.Sitting("rpsls", best_of=3)
    if sitting.match.outcome:
        sitting.rematch()
    sitting.play_bots()
    try:
        sitting.screen.submit(text)
    except rpsls.IllegalMove as refusal:
        return str(refusal)
    finally:
        database[user] = sitting.to_json()
    scene = sitting.screen.scene()
    return f"{scene.message.text} {scene.status}" if scene.message else scene.status


if __name__ == "__main__":
    store: dict[str, str] = {}
    for gesture in ("rock", "lizard", "spok", "spock"):
        print(f"{gesture}: {handle(store, 'visitor', gesture)}")
