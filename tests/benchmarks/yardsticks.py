"""Three bots that play from fixed lists of priorities, as the public versions of the game do."""

from rpsls_hidden_threat.moves import Action
from rpsls_hidden_threat.pieces import WHITE, Power, damage_by


class Options:
    """The legal moves, sorted in the ways that the lists ask about."""

    def __init__(self, view, moves):
        self.view, self.moves, self.powers = view, moves, view.mine.powers
        self.enemy = {spot.cell: spot for spot in view.theirs.grid}
        shots = self.of(Action.FIRE)
        self.searches = [move for move in shots if self.enemy[move.cell].face_down]
        self.attacks = [move for move in shots if not self.enemy[move.cell].face_down]
        self.red_attacks = [move for move in self.attacks if move.card.is_red]

    def of(self, action):
        return [move for move in self.moves if move.action is action]

    def damage(self, move):
        return damage_by(move.card, self.enemy[move.cell].ship, self.powers)

    def removals(self, action):
        return best(self.of(action), lambda move: move.peg.damage)

    def shield_most_damaged(self):
        return best(self.of(Action.SHIELD), lambda move: self.view.mine.spot(move.cell).damage)

    def white_on_submarine(self):
        return [m for m in self.attacks if self.enemy[m.cell].ship.power is Power.DIVE]

    def search_with_white_else_smallest_red(self):
        return best(self.searches, lambda move: -move.card.strength)


def best(moves, key):
    top = max(map(key, moves), default=None)
    return [move for move in moves if key(move) == top]


class Yardstick:
    def __init__(self, chance):
        self.chance = chance

    def choose(self, view, moves):
        options = Options(view, moves)
        fitting = options.removals(Action.MEND) or next(filter(None, self.lines(options)), moves)
        return self.chance.choice(fitting)


class Guard(Yardstick):
    def lines(self, options):
        yield options.shield_most_damaged()
        yield options.removals(Action.REPAIR)
        yield best(options.red_attacks, lambda move: move.card.strength)
        yield options.white_on_submarine()
        yield options.search_with_white_else_smallest_red()


class Rusher(Yardstick):
    def lines(self, options):
        yield options.of(Action.DRAW_THREE)
        yield options.of(Action.PLAY_TWO)
        view = options.view
        found = [e.move.cell for e in view.log if e.revealed and e.seat == view.seat]
        latest = best(options.attacks, lambda move: found.index(move.cell))
        yield best(latest, lambda move: (options.damage(move), move.card != WHITE))
        yield options.shield_most_damaged()
        yield options.search_with_white_else_smallest_red()


class Finisher(Yardstick):
    def lines(self, options):
        nearest = best(options.red_attacks, lambda move: -options.enemy[move.cell].to_sink)
        sinking = [m for m in nearest if options.damage(m) >= options.enemy[m.cell].to_sink]
        yield best(sinking, lambda move: -move.card.strength)
        yield best(nearest, lambda move: move.card.strength)
        yield options.white_on_submarine()
        yield options.search_with_white_else_smallest_red()
        yield options.of(Action.DRAW_THREE)
        yield options.of(Action.PLAY_TWO)
        yield options.of(Action.SHIELD)


YARDSTICKS = {"Guard": Guard, "Rusher": Rusher, "Finisher": Finisher}
