"""How large the next task should be."""

import math
import time

from .._data import is_number, shown

# The first tasks are short, so that a mistake shows at once, and a short campaign that is killed loses little.
_FIRST_SECONDS = 5.0
# A smaller task would not be worth sending.
_LEAST_SECONDS = 0.25
# A worker that is faster than most should not run out of units.
_SURPLUS = 1.25


class Pace:
    """The clock of a campaign, and the speed of its workers."""

    def __init__(self, task_seconds: float, timeout: float | None) -> None:
        if not is_number(task_seconds) or not 0 < task_seconds < math.inf:
            raise ValueError(f"task_seconds must be a number of seconds above 0, not {shown(task_seconds)}")
        if timeout is not None and not (is_number(timeout) and timeout >= 0):
            raise ValueError(f"timeout must be a number of seconds, not {shown(timeout)}")
        self.started = self.last_reply = time.monotonic()
        self._deadline = math.inf if timeout is None else self.started + float(timeout)
        self.longest = float(task_seconds)
        self._units, self._seconds = 0, 0.0

    def note(self, units: int, seconds: float) -> None:
        """Note that some tasks have finished so many units, in so many seconds altogether."""
        self._units, self._seconds, self.last_reply = self._units + units, self._seconds + seconds, time.monotonic()

    def seconds_left(self) -> float:
        """Return the time until the timeout."""
        return max(0.0, self._deadline - time.monotonic())

    def is_over(self) -> bool:
        """Whether the timeout has come."""
        return self.seconds_left() == 0

    def task_seconds(self) -> float:
        """Return how long a worker is to stay with the next task."""
        # It may have to wait for the task before it, and should still be back before the timeout.
        in_time = max(self.seconds_left() / 3, _LEAST_SECONDS)
        return min(self.longest, max(_FIRST_SECONDS, self.last_reply - self.started), in_time)

    def task_units(self, units_left: int, capacity: int) -> int:
        """Return the units of the next task. Tasks shrink towards the end, so that the workers finish together."""
        fair = math.ceil(units_left / (2 * capacity))
        if self._seconds == 0:
            return fair
        speed = self._units / self._seconds
        return math.ceil(min(max(fair, speed * _LEAST_SECONDS), speed * self.task_seconds() * _SURPLUS))
