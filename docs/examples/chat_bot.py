"""A chat room whose bot referees a best of 3. Run it, then join twice: nc 127.0.0.1 8765"""

import asyncio
from itertools import count

import rpsls

RULES = rpsls.load("rpsls")


class Referee:
    """It knows nothing of sockets, so it fits any chat service."""

    def __init__(self) -> None:
        self.challenger: str | None = None
        self.match: rpsls.Match | None = None

    def join(self, user: str) -> str:
        """What to tell the room."""
        if self.match and not self.match.outcome:
            return "A match is under way."
        if self.challenger in (None, user):
            self.challenger = user
            return f"{user} wants a match. Type !play to accept."
        self.match = rpsls.Match(RULES, best_of=3, names=[self.challenger, user])
        self.challenger = None
        return "Best of 3! Type !throw and a gesture. Nobody else will see it."

    def throw(self, user: str, gesture: str) -> str:
        """What to tell the room. A refusal may quote the gesture, so it is for the user alone."""
        match = self.match
        if match is None or user not in match.names:
            raise rpsls.IllegalMove("You are not playing. Type !play.")
        played = match.view(None).played
        match.submit(match.names.index(user), gesture)
        view = match.view(None)
        if view.played == played:
            return f"{user} has chosen."
        line = f"{RULES.judge(view.mine[-1], view.theirs[-1]).sentence}. {view.wins}-{view.losses}."
        return f"{line} {match.names[match.outcome.winner]} wins!" if match.outcome else line


async def open_chat(port: int) -> asyncio.Server:
    referee, numbers = Referee(), count(1)
    room: set[asyncio.StreamWriter] = set()

    def answer(user: str, text: str) -> str:
        word, _, rest = text.partition(" ")
        if word == "!play":
            return referee.join(user)
        return referee.throw(user, rest) if word == "!throw" else f"<{user}> {text}"

    async def host(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        user = f"guest{next(numbers)}"
        room.add(writer)
        writer.write(f"You are {user}. Type !play for a match.\n".encode())
        try:
            async for line in reader:
                try:
                    text, listeners = answer(user, line.decode(errors="replace").strip()), room
                except rpsls.IllegalMove as refusal:
                    text, listeners = str(refusal), {writer}
                for listener in listeners:
                    listener.write(f"{text}\n".encode())
        finally:
            room.discard(writer)
            writer.close()

    return await asyncio.start_server(host, "127.0.0.1", port)


async def main() -> None:
    await (await open_chat(8765)).serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
