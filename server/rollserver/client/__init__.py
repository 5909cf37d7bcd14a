"""A blocking client for bots and scripts. It is public, and needs only the standard library.

with connect("127.0.0.1", 4201, token=os.environ["ROLLSERVER_TOKEN"]) as game:
    print(game.roll("3d6+2")["sides"][0]["total"])
    for speech in game.events("speech"):
        print(speech["who"], speech["words"])
"""

from rollserver.client.errors import ClientError, ConnectionLost, PasswordNeeded, Refused, TokenRevoked
from rollserver.client.game import Client, connect
from rollserver.client.relay import Delivery, Guest, Line, Place, Relay, connect_relay
from rollserver.client.values import Event, Proof, Reply, Roll, Side, event_schema

__all__ = [
    "Client",
    "ClientError",
    "ConnectionLost",
    "Delivery",
    "Event",
    "Guest",
    "Line",
    "PasswordNeeded",
    "Place",
    "Proof",
    "Refused",
    "Relay",
    "Reply",
    "Roll",
    "Side",
    "TokenRevoked",
    "connect",
    "connect_relay",
    "event_schema",
]
