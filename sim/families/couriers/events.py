"""The sending of orders, in words."""

from sim.core.events import Entry, Event, Target, Teller


def _tell_sending(entry: Entry, teller: Teller) -> str:
    return teller.does(entry, f"sends a courier to {teller.whom(entry)}, {teller.distance(entry['range_yd'])} away")


def _tell_arrival(entry: Entry, teller: Teller) -> str:
    age = f"{entry['waited_s'] / 60:g} min" if entry["waited_s"] >= 60 else f"{entry['waited_s']:g} s"
    return teller.does(entry, f"receives orders that were written {age} ago")


SENDS_COURIER = Event("sends_courier", _tell_sending, target=Target, range_yd=float)
SPEAKS_ORDERS = Event("speaks_orders", "gives orders to {whom} by word of mouth", target=Target)
RECEIVES_ORDERS = Event("receives_orders", _tell_arrival, waited_s=float)
MISSES_ORDERS = Event("misses_orders", "is gone before the courier arrives")
ACTS_UNLED = Event("acts_unled", "waits no longer for orders, having no commander")
