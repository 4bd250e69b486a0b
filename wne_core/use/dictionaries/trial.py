"""What is at stake for one entry: the examples that it should win, and the tokens that it could cut."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from wne_core.use.dictionaries.candidate import Candidate, Reason
from wne_core.use.dictionaries.probes import Probe
from wne_core.use.dictionaries.tool import Token, Tokenizer, Tool


class Risk(NamedTuple):
    """A probe in which the entry would cut the token at ``start:end``. ``contains``: that is a known word around it."""

    probe: Probe
    start: int
    end: int
    contains: bool

    @property
    def victim(self) -> str:
        return self.probe.text[self.start : self.end]


class Doubt(NamedTuple):
    """Why a candidate seems to be no word, and the known word that it is a piece of."""

    reason: Reason
    victim: str | None = None


@dataclass
class Trial:
    candidate: Candidate
    examples: list[Probe] = field(default_factory=list)
    risks: list[Risk] = field(default_factory=list)
    doubt: Doubt | None = None


def plan_trials(
    candidates: list[Candidate], probes: dict[str, list[Probe]], tool: Tool, is_known: Callable[[pl.Series], pl.Series]
) -> list[Trial]:
    """Sort each candidate's probes into examples and risks, by what the tool makes of them with no entries."""
    all_probes = [probe for candidate in candidates for probe in probes[candidate.word]]
    tokens_of = analysed(all_probes, tool.tokenizer([]))
    crossed = {probe.text[start:end] for probe in all_probes for start, end in _crossing(probe, tokens_of[probe.text])}
    surfaces = pl.Series(list(crossed), dtype=pl.String)
    known = set(surfaces.filter(is_known(surfaces)))

    trials = []
    for candidate in candidates:
        trial = Trial(candidate)
        for probe in probes[candidate.word]:
            if risk := _risk_in(probe, tokens_of[probe.text], known):
                trial.risks.append(risk)
            elif probe.kind == "example":
                trial.examples.append(probe)
        trial.doubt = _doubt_of(trial, tokens_of, known, tool.tags.function_word)
        trials.append(trial)
    return trials


def analysed(probes: list[Probe], tokenizer: Tokenizer) -> dict[str, list[Token]]:
    """The tokens of each distinct text."""
    texts = list(dict.fromkeys(probe.text for probe in probes))
    return dict(zip(texts, tokenizer(texts), strict=True))


def _risk_in(probe: Probe, tokens: list[Token], known: set[str]) -> Risk | None:
    """A token is taken to be right if it is a known word around the entry, or if the corpus has no cut there either."""
    for start, end in _crossing(probe, tokens):
        contains = start <= probe.start and probe.end <= end and probe.text[start:end] in known
        corpus_agrees = (start < probe.start and not probe.cut_before) or (end > probe.end and not probe.cut_after)
        if contains or corpus_agrees:
            return Risk(probe, start, end, contains)
    return None


def _doubt_of(
    trial: Trial, tokens_of: dict[str, list[Token]], known: set[str], function_word: str | None
) -> Doubt | None:
    """A candidate is doubtful if most of its examples end in a particle or an ending, or cut across a known word."""
    if not trial.examples:
        return Doubt(Reason.SPLITS, trial.risks[0].victim)
    victims = []
    phrases = 0
    for probe in trial.examples:
        tokens = tokens_of[probe.text]
        crossed = [probe.text[start:end] for start, end in _crossing(probe, tokens)]
        victims += [word for word in crossed if word in known][:1]
        final_tags = [tag for start, end, tag in tokens if start < probe.end <= end]
        if function_word and final_tags and re.match(function_word, final_tags[-1]):
            phrases += 1
    if 2 * phrases > len(trial.examples):
        return Doubt(Reason.PHRASE)
    if 2 * len(victims) > len(trial.examples):
        return Doubt(Reason.SPLITS, victims[0])
    return None


def _crossing(probe: Probe, tokens: list[Token]) -> list[tuple[int, int]]:
    """The spans of the tokens that have an edge of the entry inside them."""
    return [(start, end) for start, end, _ in tokens if start < probe.start < end or start < probe.end < end]
