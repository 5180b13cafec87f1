"""The fixed lines of the game, typed out here so that no test takes them from the code."""

GESTURES = ["Rock", "Paper", "Scissors", "Lizard", "Spock"]
COMBINATIONS = [
    "Scissors cuts paper",
    "Paper covers rock",
    "Rock crushes lizard",
    "Lizard poisons Spock",
    "Spock smashes scissors",
    "Scissors decapitates lizard",
    "Lizard eats paper",
    "Paper disproves Spock",
    "Spock vaporizes rock",
    "Rock crushes scissors",
]
WIN = "Player Wins - Rock crushes scissors!"
LOSS = "OH NO! Player loses and Computer Wins! - Scissors cuts paper!"
TIE = "It is a Tie! Player and Computer both selected Scissors. Try again!"
BACKGROUND_FACTS = [
    "Rock Paper Scissors",
    "Sam Kass and Karen Bryla",
    "1998",
    "75-80%",
    "Law of Fives",
    "The Big Bang Theory",
    "The Lizard-Spock Expansion",
    "Sheldon and Raj",
    "The Rothman Disintegration",
    "Penny and Barry Kripke",
]


def totals(played, won, lost, tied):
    return [
        f"Total Games Played: {played}",
        f"Player Won: {won}",
        f"Computer Won: {lost}",
        f"Ties: {tied}",
    ]
