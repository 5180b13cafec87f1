def choose(view, moves):
    return "rock" if view.played < 2 else None
