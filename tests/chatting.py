"""A conversation on a running server."""

import base64

QUESTION = "How long does the soak test run?"
SOAK = "# Soak\n\nWe agreed in May. The soak test runs for 36 hours.\n"


def attachment(name, content):
    data = content.encode() if isinstance(content, str) else content
    return {"name": name, "data": base64.b64encode(data).decode()}


class Chat:
    def __init__(self, server):
        self.server = server
        self.id = server.post("conversations", {"scope": self.scope()})["id"]
        self.path = f"conversations/{self.id}"

    def note(self, path, **more):
        return {"vault": self.server.vault, "path": path} | more

    def scope(self, kind="vault", notes=(), **more):
        chosen = [self.note(path) for path in notes]
        return {"kind": kind, "vaults": [self.server.vault], "notes": chosen} | more

    def start(self, question=QUESTION, status=200, **ask):
        body = {"question": question} | ask
        return self.server.post(f"{self.path}/turns", body, status=status)

    def log(self, turn, after=0):
        with self.server.events(f"turns/{turn['id']}/events", after=after) as events:
            return list(events)

    def ask(self, question=QUESTION, **ask):
        """The finished turn."""
        return self.log(self.start(question, **ask))[-1][1]

    def until_text(self, turn):
        """Listens until the first text and then leaves; returns that event's number."""
        with self.server.events(f"turns/{turn['id']}/events") as events:
            return next(number for kind, _, number in events if kind == "text")

    def turns(self):
        return self.server.get(self.path)["turns"]

    def cards(self, turn):
        """Yields each card as it starts to wait, until the turn is over."""
        seen = set()
        with self.server.events(f"turns/{turn['id']}/events") as events:
            for kind, call, _ in events:
                if kind == "call" and call["state"] == "waiting" and call["card"]["id"] not in seen:
                    seen.add(call["card"]["id"])
                    yield call["card"]

    def answer(self, card, choice="allow", status=200, **more):
        return self.server.post(f"cards/{card['id']}", {"choice": choice} | more, status=status)

    def change(self, question, *choices, **ask):
        """The finished turn in Change mode, with exactly one choice for each card."""
        turn = self.start(question, **{"mode": "change"} | ask)
        for card, choice in zip(self.cards(turn), choices, strict=True):
            self.answer(card, choice)
        return self.log(turn)[-1][1]

    def task(self):
        return self.server.get(f"{self.path}/task")
