"""Timing one job beside its peers, after checking that the answers agree."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

Clock = Callable[[], float]


@dataclass(frozen=True)
class Case:
    """One input, given to us and to each peer through the public interface.

    Attributes
    ----------
    job : str
        Cases of one job share a geometric mean.
    shape : str
        The input, such as "20,000 x 8, k = 10".
    ours : callable
    peers : dict of callables, by name
        List each setting of a peer that might be its fastest. The fastest of all is reported. A
        peer in another process returns a `SelfTimed`.
    agree : callable
        Given our answer and a peer's, whether ours is the same or, for a search, no worse.
    note : callable, optional
        Given the same, a few words for the table, such as the two costs.
    """

    job: str
    shape: str
    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]]
    agree: Callable[[Any, Any], bool]
    note: Callable[[Any, Any], str] = lambda ours, theirs: ""


class SelfTimed(NamedTuple):
    """An answer, with the seconds that the work itself took."""

    answer: Any
    seconds: float


class Result(NamedTuple):
    """Our time and that of the fastest peer, in seconds."""

    job: str
    shape: str
    ours: float
    peer: str
    theirs: float
    agreed: bool
    note: str


def _once(call: Callable[[], Any], clock: Clock) -> SelfTimed:
    began = clock()
    answer = call()
    return answer if isinstance(answer, SelfTimed) else SelfTimed(answer, clock() - began)


def best_time(call: Callable[[], Any], clock: Clock, budget: float = 0.25) -> SelfTimed:
    """The best of 3 to 30 calls, as fit the budget. A call of over two seconds is made once."""
    answer, best = _once(call, clock)
    spent, calls = best, 1
    while best < 2 and calls < 30 and (calls < 3 or spent < budget):
        seconds = _once(call, clock).seconds
        best, spent, calls = min(best, seconds), spent + seconds, calls + 1
    return SelfTimed(answer, best)


def peer_time(call: Callable[[], Any], clock: Clock) -> SelfTimed:
    """`best_time`, and again on one thread if the peer used several: that is sometimes faster."""
    wall, processor = time.perf_counter(), time.process_time()
    timed = best_time(call, clock)
    if time.process_time() - processor < 1.1 * (time.perf_counter() - wall):
        return timed
    with threadpool_limits(1):
        return min(timed, best_time(call, clock), key=lambda each: each.seconds)


def race(case: Case, clock: Clock = time.perf_counter) -> Result:
    """Time both sides. Compiling is left out, and measured with the lessons."""
    case.ours()
    ours = best_time(case.ours, clock)
    peers = {name: peer_time(call, clock) for name, call in case.peers.items()}
    time.sleep(0.1)  # OpenMP and BLAS threads spin for a while after a peer's last call
    fastest = min(peers, key=lambda name: peers[name].seconds)
    agreed = all(case.agree(ours.answer, peer.answer) for peer in peers.values())
    note = case.note(ours.answer, peers[fastest].answer)
    return Result(case.job, case.shape, ours.seconds, fastest, peers[fastest].seconds, agreed, note)
