"""What a passenger gets back on cancelling. Nora's copy, for talking it through with support."""

FULL_REFUND_HOURS = 72
HALF_REFUND_HOURS = 6
HANDLING_FEE_CENTS = 150


def refund_cents(fare_cents: int, hours_before_departure: float, operator_cancelled: bool) -> int:
    # When the operator cancels, for weather or a breakdown, there is no fee.
    if operator_cancelled:
        return fare_cents
    if hours_before_departure >= FULL_REFUND_HOURS:
        return max(fare_cents - HANDLING_FEE_CENTS, 0)
    if hours_before_departure >= HALF_REFUND_HOURS:
        return max(fare_cents // 2 - HANDLING_FEE_CENTS, 0)
    return 0
