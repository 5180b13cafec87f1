from tests.support.examples import STATELESS


def test_a_match_is_played_with_nothing_kept_but_text():
    database = {}
    assert "Did you mean Spock?" in STATELESS.handle(database, "ann", "spok")
    # A best of 3 ends within three rounds that are not ties.
    replies = [STATELESS.handle(database, "ann", "rock") for _ in range(40)]
    assert any("wins the match! Final score: " in reply for reply in replies)
    assert [type(saved) for saved in database.values()] == [str]
