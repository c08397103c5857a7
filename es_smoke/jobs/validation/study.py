"""One sample's progress: labelled blind by two reviewers, then settled, then measured."""

from collections import Counter

from es_smoke.jobs.decisions.events import Labelling, Sample
from es_smoke.jobs.validation.estimates import Agreement, Estimates, agreement, weighted
from es_smoke.records import Label

REVIEWERS = 2


class Study:
    """The first two people to label are its reviewers. Once both have finished, their blind labels are final."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.blind: dict[str, dict[int, Label]] = {}  # by reviewer, and then by place in the sample
        self.settled: dict[int, Label] = {}

    def add(self, labelling: Labelling) -> None:
        if labelling.settles:
            self.settled[labelling.place] = labelling.label
        elif self.is_open_to(labelling.who):
            self.blind.setdefault(self._known_as(labelling.who), {})[labelling.place] = labelling.label

    def is_open_to(self, who: str) -> bool:
        return not self.is_labelled and (self._known_as(who) in self.blind or len(self.blind) < REVIEWERS)

    def labels_of(self, who: str) -> dict[int, Label]:
        return self.blind.get(self._known_as(who), {})

    def next_for(self, who: str) -> int | None:
        done = self.labels_of(who)
        return next((place for place in range(len(self.sample.notes)) if place not in done), None)

    @property
    def is_labelled(self) -> bool:
        return sum(map(len, self.blind.values())) == REVIEWERS * len(self.sample.notes)

    @property
    def pairs(self) -> list[tuple[Label, Label]]:
        """Empty until both have finished, so that neither can learn of the other's labels."""
        if not self.is_labelled:
            return []
        first, second = self.blind.values()
        return [(first[place], second[place]) for place in range(len(self.sample.notes))]

    @property
    def differences(self) -> list[int]:
        return [place for place, (first, second) in enumerate(self.pairs) if first is not second]

    @property
    def unsettled(self) -> list[int]:
        return [place for place in self.differences if place not in self.settled]

    @property
    def outcomes(self) -> list[tuple[Label, Label]]:
        """Each note's predicted and final label. Empty until all is settled, since predictions would sway that."""
        if self.unsettled:
            return []
        notes = self.sample.notes
        return [(notes[at].predicted, self.settled.get(at, first)) for at, (first, _) in enumerate(self.pairs)]

    def agreement(self) -> Agreement:
        return agreement(self.pairs)

    def estimates(self) -> Estimates:
        return weighted(self.outcomes, self.sample.strata)

    def confusion(self) -> Counter[tuple[Label, Label]]:
        return Counter(self.outcomes)

    def _known_as(self, who: str) -> str:
        return next((name for name in self.blind if name.casefold() == who.casefold()), who)
