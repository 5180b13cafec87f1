def choose(view, moves):
    print("so tired")
    return ["rock", "rock"][view.played]
