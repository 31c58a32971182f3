"""A made-up KB of any size, and chat turns over it."""

from itertools import cycle

from pointerlab.bench.work import Done, Work

KINDS = "gas station", "hospital", "coffee or tea place", "parking garage", "grocery store"
QUESTIONS = "Where's the nearest Gas Station?", "What is the address?", "Is there any traffic?", "Thanks!"


def places(count: int) -> list[dict[str, str]]:
    return [
        {
            "poi": f"Place {number}",
            "distance": f"{number % 8 + 1} miles",
            "traffic_info": ("no", "moderate", "heavy")[number % 3] + " traffic",
            "poi_type": KINDS[number % len(KINDS)],
            "address": f"{number} Elm St",
        }
        for number in range(count)
    ]


def chat_turns(rows: int) -> Work:
    from pointerlab.inference.loading import load_responder

    chat, questions = load_responder("smd").chat(places(rows)), cycle(QUESTIONS)

    def once() -> Done:
        if (question := next(questions)) == QUESTIONS[0]:
            chat.restart()
        chat.say(question)
        return Done(1)

    return Work("turns", once)
