def days_in(year: int) -> int:
    return 0
