"""A character's gains in skill. Each milestone is a sentence that says what it means."""

from collections.abc import Iterator

from tracker.engine.english import counted
from tracker.players.summaries.period import Period
from tracker.players.summaries.phrases import Words, sentence, strong, typed, words
from tracker.players.view import Gain, PublicCharacter, PublicLine, Sentence

RISES = {
    "rating": "{name} rose from {before} to {after}",
    "bonus": "{name} rose from {before:+} to {after:+}",
    "ranks": "Ranks in {name} rose from {before} to {after}",
    "speciality": "The Speciality in {name} rose from {before} to {after}",
    "specific": "The Specific in {name} rose from {before:+} to {after:+}",
}


def learning(period: Period, character: PublicCharacter) -> Iterator[Sentence]:
    lines = [line for line in period.lines_of[character.id] if line.kind == "skill"]
    teller = SkillTeller(period, character, lines)
    for line in lines:
        yield from teller.take(line)
    yield from teller.tell_rises()


class SkillTeller:
    """Goes through a character's gains in order, and tells the rises between milestones as one."""

    def __init__(self, period: Period, character: PublicCharacter, lines: list[PublicLine]) -> None:
        self.milestones = period.view.milestones
        self.rises: list[Gain] = []
        self.lost = 0
        self.like_mechanics = {each.name for each in character.progress if each.has_milestones}
        trained = {gain.name for line in lines for gain in line.gains if gain.kind == "training"}
        self.self_taught = trained | {e.name for e in character.progress if e.is_self_taught}

    def take(self, line: PublicLine) -> Iterator[Sentence]:
        gains = {gain.kind: gain for gain in line.gains}
        rating = gains.get("rating")
        if training := gains.pop("training", None):
            yield from self.tell_rises()
            self.self_taught.discard(training.name)
            yield self.trained(training)
        if "speciality" in gains and gains["speciality"].before is None:
            yield from self.tell_rises(specialises=True)
            yield specialised(gains["speciality"], rating)
        elif rating and rating.after < (rating.before or 0):
            yield from self.tell_rises()
            yield converted(gains.get("specific"), rating)
        else:
            for gain in gains.values():
                self.add_rise(gain)
        self.lost += line.lost_to_cap

    def add_rise(self, gain: Gain) -> None:
        for at, earlier in enumerate(self.rises):
            # A gap between two steps is a correction, which is no gain.
            if (earlier.kind, earlier.name, earlier.after) == (gain.kind, gain.name, gain.before):
                self.rises[at] = earlier._replace(after=gain.after)
                return
        self.rises.append(gain)

    def tell_rises(self, *, specialises: bool = False) -> Iterator[Sentence]:
        rises, lost, self.rises, self.lost = self.rises, self.lost, [], 0
        for gain in rises:
            rise = words(
                RISES[gain.kind], name=typed(gain.name), before=gain.before or 0, after=gain.after
            )
            meanings = " ".join(self.meanings_of(gain, specialises=specialises))
            if meanings:
                yield sentence(
                    "{rise} {meanings}", rise=strong(words("{r}.", r=rise)), meanings=meanings
                )
            else:
                yield sentence("{rise}.", rise=rise)
        if lost:
            yield sentence(
                "Study would have given {points} more, but the self-taught cap is {cap}.",
                points=counted(lost, "point"),
                cap=self.milestones.cap,
            )

    def meanings_of(self, gain: Gain, *, specialises: bool) -> Iterator[str]:
        """What the milestones mean that a rise has reached."""
        if gain.kind != "rating" or gain.name not in self.like_mechanics:
            return
        cap, speciality, notices_fumbles, expert = self.milestones
        passed = range((gain.before or 0) + 1, gain.after + 1)
        if gain.after == cap and gain.name in self.self_taught:
            yield "That is the cap for the self-taught: only formal training will take it further."
        if speciality in passed and not specialises:
            yield f"At {speciality} they can take a Speciality."
        if notices_fumbles in passed:
            yield f"From {notices_fumbles} they may notice when they have fumbled a design."
        if expert in passed:
            yield f"From {expert} a fumble costs them only time, and is never a catastrophe."

    def trained(self, gain: Gain) -> Sentence:
        news = words("Is now formally trained in {skill}.", skill=typed(gain.name))
        template = "{news} The self-taught cap of {cap} no longer holds."
        return sentence(template, news=strong(news), cap=self.milestones.cap)


def specialised(speciality: Gain, rating: Gain | None) -> Sentence:
    news = words("Became a specialist in {focus}, at {score}.", **focus_and_score(speciality))
    if rating is None:
        return Sentence(strong(news))
    return sentence("{news} That cost {price}.", news=strong(news), price=price_of(rating))


def converted(specific: Gain | None, rating: Gain) -> Sentence:
    if specific is None:
        return sentence("Gave up {price}.", price=price_of(rating))
    template = "Now has a Specific of {score:+} in {focus}. That cost {price}."
    return sentence(template, price=price_of(rating), **focus_and_score(specific))


def focus_and_score(gain: Gain) -> dict[str, Words | int]:
    return {"focus": typed(gain.name), "score": gain.after}


def price_of(rating: Gain) -> Words:
    points = counted((rating.before or 0) - rating.after, "point")
    template = "{points} of general {skill}, which leaves {left}"
    return words(template, points=points, skill=typed(rating.name), left=rating.after)
