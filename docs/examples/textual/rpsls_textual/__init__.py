"""An example plugin: a full-screen frontend that plays every game, and knows none."""

import rpsls


def run(sitting: rpsls.Sitting) -> None:
    from rpsls_textual.app import GameApp

    GameApp(sitting).run()


@rpsls.hookimpl
def rpsls_frontends() -> list[rpsls.Frontend]:
    return [rpsls.Frontend("textual", "Plays in the whole of this terminal.", run)]
