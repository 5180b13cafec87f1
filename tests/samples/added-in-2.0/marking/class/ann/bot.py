def choose(view, moves):
    return "paper"
