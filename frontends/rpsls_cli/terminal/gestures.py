"""The terminal's screen for gesture games."""

from rpsls import AmbiguousMove, Gesture, IllegalMove, Ruleset, Sitting
from rpsls._engine.text import listed
from rpsls.gestures.presenting import rounds
from rpsls.gestures.presenting.rules import is_large, strengths
from rpsls_cli.output import Span, say, symbol
from rpsls_cli.terminal.keyboard import Keyboard
from rpsls_cli.terminal.screen import Command, Screen

_STYLES = {"win": "bold green", "lose": "bold red", "tie": "bold yellow"}


class GestureScreen(Screen):
    move_help = "Type a gesture, or its first letters; after rules, it shows that gesture's own."

    def __init__(self, sitting: Sitting, keyboard: Keyboard) -> None:
        super().__init__(sitting, keyboard)
        self._rules: Ruleset = self.match.game
        self._told = self.match.view(None).played
        self._people = sitting.people
        self.commands = {"tells": Command("your habits, if you have any", self._show_tells)}

    def open(self) -> None:
        if not self.match.outcome:
            self._show_totals()

    def moved(self) -> None:
        view = self.match.view(None)
        if view.played == self._told:
            return
        self._told = view.played
        played = rounds.round_at(view, view.played - 1)
        (first, second), names = played.gestures, self.cast.names
        say()
        say(f"{names[0]}: ", *_shown(first), f"   {names[1]}: ", *_shown(second))
        say((rounds.result_line(played, self.cast), _STYLES[rounds.mood(played, self.cast)]))
        if not self.match.outcome:
            self._show_totals()

    def invite(self, seat: int) -> None:
        say()
        spans: list[Span] = [(rounds.progress_line(self.match.view(None), None, self.cast), "dim")]
        if 1 - seat not in self.match.waiting:
            lamp = f"{symbol('●', '*')} {self.cast.names[1 - seat]} has chosen."
            spans += ["  ", (lamp, "magenta")]
        say(*spans)
        who = f"{self.cast.names[seat]}, choose" if self.two_people else "Choose"
        if is_large(self._rules):
            count = len(self._rules.gestures)
            say(f"{who} one of {count:,} gestures. ", ("Tab completes; rules lists them.", "dim"))
        else:
            say(f"{who} ", (self._all_labels("or"), "bold"), ".")

    def show_rules(self, topic: str) -> None:
        if topic and (topic.lower() != "all" or self._rules._lexicon.exact(topic)):
            try:
                say("\n".join(strengths(self._rules, self._rules.gesture(topic))))
            except IllegalMove as refusal:
                say((str(refusal), "yellow"))
        elif topic or not is_large(self._rules):
            super().show_rules(topic)
        else:
            say(f"The gestures are {self._all_labels('and')}.")
            example = self._rules.gestures[0]
            say(
                (
                    f"Type rules {example} for one gesture's rules, or rules all for every one.",
                    "bold",
                )
            )

    def close(self) -> None:
        self._show_totals()
        if self.match.outcome:
            say()
            say(
                (rounds.progress_line(self.match.view(None), self.match.outcome, self.cast), "bold")
            )

    @property
    def secret(self) -> bool:
        return self.two_people

    def explain(self, refusal: IllegalMove) -> str:
        # The usual message repeats what was typed, which would give the choice away.
        if not (self.secret and self.keyboard.interactive):
            return str(refusal)
        if isinstance(refusal, AmbiguousMove):
            return "That fits more than one gesture. Type more of its name."
        return "That is not a gesture. Try again."

    def is_move(self, seat: int, text: str) -> bool:
        return bool(self._rules._lexicon.named(text))

    def completions(self, seat: int, typed: str) -> list[str]:
        return [gesture.name for gesture in self._rules._lexicon.starting(typed)]

    def _show_tells(self, topic: str) -> None:
        from rpsls.gestures.presenting import tells

        for section in tells.sections(self.match, self._people):
            heading, *lines = tells.text_lines(section, symbol("█", "#"))
            say((heading, "bold"), "\n", "\n".join(lines))

    def _all_labels(self, last: str) -> str:
        labels = [gesture.label for gesture in self._rules.gestures]
        return listed(labels, last, most=len(labels))

    def _show_totals(self) -> None:
        say()
        for line in rounds.totals(self.match.view(None), self.cast):
            say((line, "cyan"))


def _shown(gesture: Gesture) -> list[Span]:
    return [symbol(f"{gesture.emoji} ") if gesture.emoji else "", (gesture.label, "bold")]
