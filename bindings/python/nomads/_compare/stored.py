"""The report of a folder of games. No agent is made, and the folder is only read."""

import json
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from nomads._base.checks import native_text, printable
from nomads._base.errors import in_file
from nomads._base.files import PathLike, read_text, typed_path
from nomads._compare.archives import StoredMoves
from nomads._compare.contest import Contest
from nomads._compare.contestants import Entry
from nomads._compare.folder import read_games
from nomads._compare.matches import MatchReport, match_contest
from nomads._compare.results import Ledger
from nomads._compare.sequential import Sprt
from nomads._compare.sequential_tests import Hypotheses
from nomads._compare.tournaments import TournamentReport, tournament_contest
from nomads._formats.match_folder import GAMES, REPORT, SETTINGS, open_folder, read_starts
from nomads._formats.stamps import Header, reading
from nomads._model.game import Game


def load_report(path: PathLike) -> MatchReport | TournamentReport:
    """The report of the games in the folder of a match, a sequential test or a tournament.

    The run may be finished, stopped or still going.
    """
    folder, settings, game = open_folder(typed_path(path))
    starts = read_starts(folder, settings, game)
    with reading(folder / SETTINGS):
        if settings["version"] == 1:
            settings = settings | _notes_of_version_1(folder, settings)
        contest = _contest_in(settings, game)
        limit = settings.get("time_limit")
        schedule = contest.schedule = replace(contest.schedule, starts=starts, time_limit=limit)
        contest.ledger = Ledger(contest.game, schedule, StoredMoves(schedule.end))
        contest.resume(settings, _entries_in(settings))
    read_games(folder / GAMES, game, contest.ledger)
    if not contest.ledger.count:
        raise in_file("no game has finished yet", printable(folder))
    report: MatchReport | TournamentReport = contest.report()
    return report


def _contest_in(settings: Header, game: Game) -> Contest[Any]:
    agents, games = len(settings["agents"]), settings["games"]
    match settings["format"]:
        case "nomads-match":
            return match_contest(game, agents, games)
        case "nomads-sprt":
            given = {each.name: settings.get(each.name) for each in fields(Hypotheses)}
            return Sprt(game, agents, games, Hypotheses.checked(**given))
        case "nomads-tournament":
            return tournament_contest(game, agents, games, settings["gauntlet"], settings["anchor"])
        case other:
            raise ValueError(f"its format is {printable(other)}, not that of a folder of games")


def _entries_in(settings: Header) -> list[Entry]:
    entries = []
    for name, agent in zip(settings["names"], settings["agents"], strict=True):
        spec = native_text("a spec", agent["spec"])
        weights = agent["weights"] and native_text("the weights", agent["weights"])
        cheats = "hidden=oracle" in spec.split(",")
        entries.append(Entry(native_text("a name", name), spec, weights, cheats))
    return entries


def _notes_of_version_1(folder: Path, settings: Header) -> Header:
    """Only its report has the names and the anchor, so an unfinished run goes by the specs."""
    if not (folder / REPORT).exists():
        return {"names": [agent["spec"] for agent in settings["agents"]], "anchor": 0}
    report = json.loads(read_text(folder / REPORT))
    return {"names": [agent["name"] for agent in report["agents"]], "anchor": report.get("anchor")}
