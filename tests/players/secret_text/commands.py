"""Enters marked text by commands: the GM's own, pasted chat, and players' requests."""

import shlex
from contextlib import suppress

from tests.settling import settle_chat, settle_request
from tracker.actions import requests
from tracker.engine.errors import Refusal

# The commands in one string depend on each other. The strings can be run in any order.
COMMANDS = (
    """
    character add {secret[spy]} --secret --player {secret[spy's player]} --credits 500 \
        --skill {secret[spy's skill]}=60 --skill mechanics=70 --note {secret[spy's note]} \
        --tools toolkit,{secret[spy's tool]}
    job add {secret[spy's job]} --who {secret[spy]} --task modify --item Hull --time 1h --rolls 30
    job add {public[helped job]} --who Cy --task repair --item Hull --time 2h \
        --helpers {secret[spy]}
    purse give 20 --from {secret[spy]} --to Ada --loan --reason {secret[spy's loan]}
    purse spend 5 --purse {secret[spy]} --reason {secret[spy's expense]}
    schedule add {secret[spy's wage]} --every 1d --credits -5 --to {secret[spy]}
    schedule add {secret[wage passed on]} --every 1d --credits -5 --to {secret[spy]}
    schedule edit {secret[wage passed on]} --to Ada
    adventure 2h --auto --who {secret[spy]} --name {secret[spy's adventure]}
    job add {secret[job handed over]} --who {secret[spy]} --task other --time 1h
    job assign {secret[job handed over]} Fay
    character edit {secret[spy]} --away 1d --away-for {secret[spy's absence]}
    """,
    """
    character add {public[character]} --note {public[character's note]} \
        --gm-note {secret[character's gm_note]} --aliases {secret[alias]} \
        --skill {public[skill]}=40 --tools {public[tool]}
    character edit {public[character]} --away 30d --away-for {public[absence]} \
        --credits 70 --reason {secret[reason for a character's edit]}
    """,
    """
    item add {secret[item]} --secret --hp 5 --max-hp 9 --group {secret[item's group]} \
        --note {secret[secret item's note]} --conditions {secret[item's condition]}
    job add {secret[job on a secret item]} --who Ada --task repair --item {secret[item]} --time 1h
    job add {secret[job moved to a public item]} --who Ada --task repair --item {secret[item]} \
        --time 1h
    job edit {secret[job moved to a public item]} --item Hull
    """,
    """
    item add {public[item]} --note {public[item's note]} --gm-note {secret[item's gm_note]}
    item edit {public[item]} --hp 60 --reason {secret[reason for an item's edit]}
    fault add {public[item]} --what {secret[hidden fault]} --reason {secret[reason for a fault]}
    fault add {public[item]} --what {public[known fault]} --no-hidden
    """,
    """
    stock add {secret[stock]} --secret --count 9 --price 3 --note {secret[secret stock's note]}
    stock buy {secret[stock]} 2 --in 1d
    stock sell {secret[stock]} 1
    job add {public[job that uses secret stock]} --who Eli --task other --time 1h \
        --uses {secret[stock]}=1
    schedule add {secret[entry that brings secret stock]} --every 1d --stock {secret[stock]}=1
    """,
    """
    stock add {public[stock]} --count 2 --gm-note {secret[stock's gm_note]}
    stock edit {public[stock]} --count 4 --reason {secret[reason for a count]}
    """,
    """
    job add {secret[job]} --secret --who Ada --task construct --time 1h --rolls 40 --cost 10 \
        --item {secret[item that a secret job makes]} --note {secret[secret job's note]}
    job add {secret[brewing]} --secret --who Ada --task construct --time 1h --rolls 40 \
        --makes {secret[stock that a secret job makes]}=3
    job add {public[job after a secret one]} --who Bo --task other --time 1h --after {secret[job]}
    job duplicate {secret[brewing]} --name {secret[copy of a secret job]}
    job add {secret[routine]} --secret --who Fay --task earn --routine --time 1d
    """,
    """
    job add {public[job]} --who Cy --task modify --item Hull --time 1h \
        --note {public[job's note]} --gm-note {secret[job's gm_note]}
    job edit {public[job]} --time 2h --reason {secret[reason for a job's edit]}
    job override {public[job]} done --reason {secret[reason for an override]}
    """,
    """
    purse add 40 --reason {public[income]}
    purse add 40 --secret --reason {secret[secret income]}
    purse set 48000 --reason {secret[reason for a new balance]}
    purse give 10 --from Ada --to Bo --reason {public[gift]}
    """,
    """
    skill set Cy mechanics --rating 63 --reason {secret[reason for a skill's edit]}
    skill award Cy mechanics 3 --reason {secret[reason for experience]}
    """,
    """
    schedule add {secret[entry]} --secret --every 1d --credits -5 \
        --stock {secret[stock that a secret entry brings]}=1
    schedule add {public[entry]} --every 1d --credits -5
    reminder add 1d {secret[reminder]} --every 1w
    reminder add 90d {public[deadline]} --public
    settings --not-players {secret[handle of a GM]}
    """,
    "adventure 2h --auto --who Ada --name {public[adventure]}",
)
NPC = """
character add {public[PLAYER]} --player PLAYER --credits CREDITS --note {public[PLAYER's note]} \
    --skill {secret[PLAYER's skill]}=50 --skill mechanics=60 --tools toolkit,{secret[PLAYER's tool]}
skill raise {public[PLAYER]} {secret[PLAYER's skill]} 2
skill specialise {public[PLAYER]} mechanics {secret[PLAYER's Speciality]}
job add {public[PLAYER's job]} --who {public[PLAYER]} --task study --time 1h \
    --skill {secret[PLAYER's skill]} --points 3
purse give 15 --from {public[PLAYER]} --to Ada --loan --reason {public[PLAYER's loan]}
purse spend 5 --purse {public[PLAYER]} --reason {secret[PLAYER's own expense]}
"""
CHAT = (
    "Sam: I'll visit the {public[host]} for 2 hours",
    "Sam: secretly I'll visit the {secret[secret visit]} for 2 hours",
    "Pat: I'll build a {secret[secret build]}, 2 hours. Don't tell the others",
    "Pat: ||I'll visit the {secret[spoiler]} for an hour||",
    "Sam: GM only: visit the {secret[wish for the GM only]} for an hour",
    "Pat: I'll visit the mayor for 3 hours (to steal the {unkept[words in brackets]})",
    "Pat: visit the harbour for 3 hours GM he has my {unkept[words to the GM]}",
    "Sam: I pay the informant 50 (he is a {unkept[brackets in a payment]})",
    "Sam: I secretly pay the {secret[secret payment]} 20",
    "Sam: I'll fix the hull for 2 hours because it is {unkept[a wish's reason]}",
    "Pat: lol that {unkept[small talk]} was great",
)
REQUESTS = (
    "I'll fix the hull for 2 hours because it is {secret[a request's reason]}",
    "I'll visit the mayor for 3 hours (to see the {secret[brackets in a request]})",
    "secretly I'll visit the {secret[secret request]} for 2 hours",
)


def run_all(game, lines):
    for line in lines.strip().splitlines():
        game.run(line)


def by_commands(game):
    for lines in game.shuffled(COMMANDS):
        run_all(game, lines)


def on_the_sheets_of_npcs(game):
    for player in ("NPC", "gm", "DM"):
        credits = game.rng.randrange(2_000_000, 9_000_000)
        run_all(game, NPC.replace("PLAYER", player).replace("CREDITS", str(credits)))


def by_queueing_chat(game):
    """Queue the messages that are ready, then all of them with each question's first answer."""
    messages = [game.marked(each) for each in game.shuffled(CHAT)]
    for message in messages:
        game.tracker(f"queue --ready {shlex.quote(message)}")
    for message in messages:
        # Small talk is refused, since it holds no wish.
        with suppress(Refusal):
            settle_chat(game.opened, message)


def send_request(game, words):
    game.run(f'request send board "{words}" --as Sam')
    waiting, _ = requests.waiting(game.opened)
    return waiting[-1]


def by_requests(game):
    for words in game.shuffled(REQUESTS):
        settle_request(game.opened, send_request(game, words))
    number = send_request(game, "could I have a {secret[declined request]}").number
    game.run(f"request decline {number} --reason {{public[reason for declining]}}")
    number = send_request(game, "the usual {secret[reworded request]} please").number
    game.run(f'request accept {number} --line "Ada other {{public[reworded job]}} 1h"')
    send_request(game, "I want a {secret[open request]}")
