from tests.support.examples import STATELESS


def test_a_match_is_played_with_nothing_kept_but_text():
    database = {}
    assert "Did you mean Spock?" in STATELESS.handle(database, "ann", "spok")
    replies = [STATELESS.handle(database, "ann", "rock") for _ in range(12)]
    # The hunter sees nothing but rock, so from the second round on it always wins.
    assert any("Computer wins the match! Final score: 2-" in reply for reply in replies[:4])
    assert [type(saved) for saved in database.values()] == [str]
