"""Seeded restaurant dialogues for the `offline` profile, in bAbI's format but in our own words.

A guest asks for a cuisine, a town and a feature. The host asks for what is missing, reads the wishes back,
accepts a change, searches, proposes the one restaurant with that feature, and gives its phone or address.
Each reply follows from what came before. Facts are drawn anew for each dialogue, so they must be copied.
"""

from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

from pydantic import NonNegativeInt, PositiveInt

from pointerlab.common.datasets import Table
from pointerlab.common.errors import PointerlabError
from pointerlab.dialogue.data.corpus import Dialogue, EntityTypes, Fact, Turn
from pointerlab.dialogue.data.sets.base import DialogueData

MAX_RESTAURANTS = 1000
# Small KBs draw on this many restaurants only, so that a short training run sees each one often.
COMMON_RESTAURANTS = 12
FEATURES = ["terrace", "fireplace", "garden", "piano", "playroom"]

GREETINGS = ["hey there", "good evening", "hello , anyone there ?", "greetings", "hi , i need some help"]
REQUESTS = ["i am after a meal", "find me somewhere to eat", "we want to dine out", "please suggest a place"]
WISHES = {
    "cuisine": ["serving {} dishes", "with {} cooking", "where the menu is {}"],
    "town": ["around {}", "close to {}", "not far from {}"],
    "feature": ["with a {}", "that has a {}", "offering a {}"],
}
QUESTIONS = {
    "cuisine": "which style of cooking do you fancy ?",
    "town": "which town suits you ?",
    "feature": "what should the place have ?",
}
ANSWERS = {
    "cuisine": ["{} sounds tasty", "let us try {}", "we are fond of {} dishes", "{}"],
    "town": ["{} is handy for us", "we are staying in {}", "anywhere near {}", "{}"],
    "feature": ["a {} would be lovely", "it needs a {}", "we hope for a {}", "a {}"],
}
CHANGES = ["on second thought , one {}", "sorry , make that a place {}", "no , rather somewhere {}"]
AGREEMENTS = ["exactly", "yes , go ahead", "that is correct", "right you are"]
PROMPTS = ["any luck ?", "what came up ?", "well ?", "tell me what you found"]
DETAIL_REQUESTS = {
    "phone": ["how do i ring them ?", "i want to call ahead", "got a number for them ?"],
    "address": ["how do i get there ?", "which street is that on ?", "where exactly is it ?"],
}
DETAILS = {"phone": "you can reach them on {}", "address": "you will find them at {}"}
FAREWELLS = ["cheers", "that is all , goodbye", "much obliged", "perfect , see you"]


class World(NamedTuple):
    wishes: dict[str, list[str]]
    restaurants: list[str]
    phones: list[str]
    addresses: list[str]


class Listing(NamedTuple):
    restaurant: str
    feature: str
    phone: str
    address: str


class SimulatedData(DialogueData):
    train: PositiveInt
    dev: PositiveInt
    test: PositiveInt
    restaurants: PositiveInt = 3
    seed: NonNegativeInt = 0

    unseen_types = "R_restaurant", "R_cuisine", "R_town", "R_phone", "R_address"

    @property
    def table(self) -> Table:
        return Table("sim-restaurants", "Simulated restaurant dialogues", "babi", tests=("test", "oov"))

    def read(self, files: dict[str, Path]) -> tuple[dict[str, list[Dialogue]], EntityTypes]:
        return {split: self.dialogues(split) for split in ("train", "dev", "test", "oov")}, entity_types()

    def dialogues(self, split: str, times_the_rows: int = 1) -> list[Dialogue]:
        counts = {"train": self.train, "dev": self.dev, "test": self.test, "oov": self.test}
        seed = self.seed * len(counts) + list(counts).index(split)
        return simulate(counts[split], seed, split == "oov", self.restaurants * times_the_rows)


DATA_SET = SimulatedData


def simulate(count: int, seed: int, unseen: bool = False, restaurants: int = 3) -> list[Dialogue]:
    """`count` dialogues, each with five KB lines for each of its `restaurants`.

    With `unseen`, every entity but the features comes from a second set. For one seed, a change of
    `restaurants` changes the KBs and the line numbers, and no utterance.
    """
    if not 1 <= restaurants <= MAX_RESTAURANTS:
        raise PointerlabError(f"a dialogue has 1 to {MAX_RESTAURANTS} restaurants, not {restaurants}")
    talk, search = Random(f"talk {seed}"), Random(f"search {seed}")
    return [_converse(_world(unseen), restaurants, talk, search) for _ in range(count)]


def entity_types() -> EntityTypes:
    """Every entity of both sets."""
    types: EntityTypes = {}
    for world in (_world(False), _world(True)):
        listed = {"restaurant": world.restaurants, "phone": world.phones, "address": world.addresses}
        for kind, values in (world.wishes | listed).items():
            types |= dict.fromkeys(values, f"R_{kind}")
    return types


@cache
def _world(unseen: bool) -> World:
    if unseen:
        cuisines = "ombric yeltish kuvari zandese hulmic ferrovan issolan wyrnish"
        towns = "grimselby oxmarrow yarnwick eldenquay jessamoor klinthorpe ravelstoke umberlea"
        onsets = "fa go hu ji ke wo ya zu che shi"
    else:
        cuisines = "velmic sarnese tolvian brenish quorran dalmeri pellish nuvric"
        towns = "ashmerrow brindlecombe corvenham dunwhistle fennistow harrowmere lindlecross tarnsworth"
        onsets = "ba ce di lo mu na pe ri so tu"
    middles, endings = ("n", "r", "st", "v", "mb"), ("a", "o", "el", "is", "um", "et", "y")
    syllables = product("aio", middles, endings, onsets.split())
    stems = [onset + "l" + vowel + middle + ending for vowel, middle, ending, onset in syllables]
    stems = stems[:MAX_RESTAURANTS]
    return World(
        {"cuisine": cuisines.split(), "town": towns.split(), "feature": FEATURES},
        [f"{stem}_kitchen" for stem in stems],
        [f"555_{unseen * MAX_RESTAURANTS + index:04}" for index in range(MAX_RESTAURANTS)],
        [f"{index % 90 + 1}_{stem}_lane" for index, stem in enumerate(stems)],
    )


def _converse(world: World, restaurants: int, talk: Random, search: Random) -> Dialogue:
    dialogue = Dialogue()
    _say(dialogue, talk.choice(GREETINGS), "welcome , what are you looking for ?")
    wishes = _settle_wishes(dialogue, world, talk)
    _say(dialogue, talk.choice(AGREEMENTS), "one moment while i search")

    restaurant = talk.choice(world.restaurants[:COMMON_RESTAURANTS])
    phone = talk.choice(world.phones[:COMMON_RESTAURANTS])
    address = talk.choice(world.addresses[:COMMON_RESTAURANTS])
    match = Listing(restaurant, wishes["feature"], phone, address)
    listings = [match, *_other_listings(match, world, restaurants - 1, search)]
    search.shuffle(listings)
    dialogue.facts = [fact for listing in listings for fact in _facts(listing, wishes)]

    _say(dialogue, talk.choice(PROMPTS), f"{restaurant} has what you want")
    detail, value = talk.choice([("phone", phone), ("address", address)])
    _say(dialogue, talk.choice(DETAIL_REQUESTS[detail]), DETAILS[detail].format(value))
    _say(dialogue, talk.choice(FAREWELLS), "enjoy your meal")
    return dialogue


def _settle_wishes(dialogue: Dialogue, world: World, talk: Random) -> dict[str, str]:
    wishes = {slot: talk.choice(values) for slot, values in world.wishes.items()}
    stated = talk.sample(list(wishes), talk.randint(1, len(wishes)))
    phrases = [talk.choice(WISHES[slot]).format(wishes[slot]) for slot in stated]
    user = " ".join([talk.choice(REQUESTS), *phrases])
    for slot in wishes:
        if slot not in stated:
            _say(dialogue, user, QUESTIONS[slot])
            user = talk.choice(ANSWERS[slot]).format(wishes[slot])
    summary = "{cuisine} food in {town} with a {feature} , correct ?"
    _say(dialogue, user, "so that is " + summary.format_map(wishes))
    if talk.random() < 0.5:
        slot = talk.choice(list(wishes))
        wishes[slot] = talk.choice([value for value in world.wishes[slot] if value != wishes[slot]])
        user = talk.choice(CHANGES).format(talk.choice(WISHES[slot]).format(wishes[slot]))
        _say(dialogue, user, "noted , now " + summary.format_map(wishes))
    return wishes


def _other_listings(match: Listing, world: World, count: int, search: Random) -> list[Listing]:
    def others(values: list[str], taken: str) -> list[str]:
        pool = values[: max(COMMON_RESTAURANTS, count + 1)]
        return search.sample([value for value in pool if value != taken], count)

    restaurants = others(world.restaurants, match.restaurant)
    features = search.choices([feature for feature in FEATURES if feature != match.feature], k=count)
    phones, addresses = others(world.phones, match.phone), others(world.addresses, match.address)
    return list(map(Listing, restaurants, features, phones, addresses))


def _facts(listing: Listing, wishes: dict[str, str]) -> list[Fact]:
    return [
        # Only a line's last token can be copied, so one line has to end in the restaurant.
        (listing.feature, "R_offered_by", listing.restaurant),
        (listing.restaurant, "R_cuisine", wishes["cuisine"]),
        (listing.restaurant, "R_town", wishes["town"]),
        (listing.restaurant, "R_phone", listing.phone),
        (listing.restaurant, "R_address", listing.address),
    ]


def _say(dialogue: Dialogue, user: str, reply: str) -> None:
    facts = len(dialogue.facts)
    dialogue.turns.append(Turn(len(dialogue.turns) + facts + 1, user.split(), reply.split(), facts))
