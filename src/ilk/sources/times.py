"""The timestamps of dumps and wikis."""

from datetime import UTC, datetime

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def epoch(timestamp: str) -> float | None:
    """Whole seconds since 1970 of an ISO 8601 time, which is in UTC unless it says otherwise."""
    try:
        moment = datetime.fromisoformat(timestamp)
    except ValueError:
        return None
    return (
        datetime.combine(moment, moment.time(), moment.tzinfo or UTC) - _EPOCH
    ).total_seconds() // 1
