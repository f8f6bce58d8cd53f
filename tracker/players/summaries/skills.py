"""A character's gains in skill. Each milestone is a sentence that says what it means."""

from collections.abc import Iterator

from tracker.engine.english import counted
from tracker.players.summaries.period import Period
from tracker.players.summaries.phrases import Dated, Words, joined, sentence, strong, typed, words
from tracker.players.view import Gain, Phrase, PublicCharacter, PublicLine, Sentence

RISES = {
    "rating": "{name} rose from {before} to {after}.",
    "bonus": "The bonus in {name} rose from {before:+} to {after:+}.",
    "ranks": "Ranks in {name} rose from {before} to {after}.",
    "speciality": "The Speciality in {name} rose from {before} to {after}.",
    "specific": "The Specific in {name} rose from {before:+} to {after:+}.",
}


def learning(period: Period, character: PublicCharacter) -> Iterator[Dated]:
    lines = [line for line in period.lines_of[character.id] if line.kind == "skill"]
    teller = SkillTeller(period, character, lines)
    for line in lines:
        yield from teller.take(line)
    yield from teller.tell_rises()


class SkillTeller:
    """Goes through a character's gains in order, and tells the rises between milestones as one."""

    def __init__(self, period: Period, character: PublicCharacter, lines: list[PublicLine]) -> None:
        self.milestones = period.view.milestones
        self.rises: dict[Gain, int] = {}
        """The rises that are yet to be told, each with the moment of its last step."""
        self.losses: list[PublicLine] = []
        self.like_mechanics = {each.name for each in character.progress if each.has_milestones}
        trained = {gain.name for line in lines for gain in line.gains if gain.kind == "training"}
        self.self_taught = trained | {e.name for e in character.progress if e.is_self_taught}

    def take(self, line: PublicLine) -> Iterator[Dated]:
        gains = {gain.kind: gain for gain in line.gains}
        rating = gains.get("rating")
        if training := gains.pop("training", None):
            yield from self.tell_rises()
            self.self_taught.discard(training.name)
            yield line.at, self.trained(training, by_a_job=bool(line.job))
        if "speciality" in gains and gains["speciality"].before is None:
            yield from self.tell_rises(specialises=True)
            yield line.at, specialised(gains["speciality"], rating)
        elif rating and rating.after < (rating.before or 0):
            yield from self.tell_rises()
            yield line.at, converted(gains.get("specific"), rating)
        else:
            for gain in gains.values():
                self.add_rise(gain, line.at)
        if line.lost_to_cap:
            self.losses.append(line)

    def add_rise(self, gain: Gain, at: int) -> None:
        for earlier in list(self.rises):
            # A gap between two steps is a correction, which is no gain.
            if (earlier.kind, earlier.name, earlier.after) == (gain.kind, gain.name, gain.before):
                del self.rises[earlier]
                gain = earlier._replace(after=gain.after)
        self.rises[gain] = at

    def tell_rises(self, *, specialises: bool = False) -> Iterator[Dated]:
        for gain, at in self.rises.items():
            rise = words(
                RISES[gain.kind], name=typed(gain.name), before=gain.before or 0, after=gain.after
            )
            meanings = " ".join(self.meanings_of(gain, specialises=specialises))
            yield (
                at,
                Sentence(joined([strong(rise), (Phrase(meanings),)], " ") if meanings else rise),
            )
        if self.losses:
            lost = counted(sum(line.lost_to_cap for line in self.losses), "more point")
            template = "Without the cap of {cap}, the study would have given {lost}."
            yield self.losses[-1].at, sentence(template, lost=lost, cap=self.milestones.cap)
        self.rises, self.losses = {}, []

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

    def trained(self, gain: Gain, *, by_a_job: bool) -> Sentence:
        """What formal training means. A job's own line has already said that it was taken."""
        news = words(
            "{skill} can now rise past the cap of {cap}.",
            skill=typed(gain.name),
            cap=self.milestones.cap,
        )
        taken = words("Took formal training in {skill}.", skill=typed(gain.name))
        return Sentence(joined([() if by_a_job else taken, strong(news)], " "))


def specialised(speciality: Gain, rating: Gain | None) -> Sentence:
    focus = typed(speciality.name)
    news = strong(words("Became a specialist in {focus}.", focus=focus))
    if rating is None:
        return sentence("{news} It starts at {score}.", news=news, score=speciality.after)
    return sentence("{news} {scores}", news=news, scores=scores(rating, focus, speciality.after))


def converted(specific: Gain | None, rating: Gain) -> Sentence:
    if specific is None:
        return sentence("{skill} is now {score}.", skill=typed(rating.name), score=rating.after)
    focus = typed(specific.name)
    both = scores(rating, focus, rating.after + specific.after)
    return sentence("Moved points into a Specific, {focus}. {scores}", focus=focus, scores=both)


def scores(rating: Gain, focus: Words, score: int) -> Words:
    template = "{skill} is {score} for {focus}, and drops to {rest} for everything else."
    return words(template, skill=typed(rating.name), score=score, focus=focus, rest=rating.after)
