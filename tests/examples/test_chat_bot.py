import asyncio

from tests.support.examples import CHAT_BOT


async def chat(script):
    """All that the second guest hears."""
    async with await CHAT_BOT.open_chat(0) as server:
        guests = []
        for _ in range(2):
            guests.append(await asyncio.open_connection(*server.sockets[0].getsockname()))
            await guests[-1][0].readline()
        heard = []
        for guest, line, private in script:
            guests[guest][1].write(f"{line}\n".encode())
            replies = [await guests[n][0].readline() for n in ([guest] if private else [0, 1])]
            heard += [reply.decode().strip() for reply in replies[1:]]
        for reader, writer in guests:
            writer.write_eof()
            assert await reader.read() == b""
            writer.close()
            await writer.wait_closed()
    return heard


def test_a_best_of_3_with_hidden_locked_throws():
    script = [
        (0, "!play", False),
        (1, "!play", False),
        (0, "!throw spok", True),
        (0, "!throw spock", False),
        (0, "!throw rock", True),
        (1, "!throw lizard", False),
        (1, "!throw paper", False),
        (0, "!throw rock", False),
    ]
    assert asyncio.run(asyncio.wait_for(chat(script), 30))[2:] == [
        "guest1 has chosen.",
        "Lizard poisons Spock. 0-1.",
        "guest2 has chosen.",
        "Paper covers rock. 0-2. guest2 wins!",
    ]
