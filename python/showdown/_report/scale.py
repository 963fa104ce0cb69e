"""Places figures along the bars and interval strips that the page lays out with CSS."""

from collections.abc import Iterable

from matplotlib.ticker import MaxNLocator


class Scale:
    """Maps values to percentages of a strip's width. `margin` pads each end, as a share."""

    def __init__(self, values: Iterable[float], margin: float = 0.0) -> None:
        numbers = list(values)
        low, high = min(numbers, default=0.0), max(numbers, default=0.0)
        if high - low < 1e-12:
            high = low + 1
        padding = (high - low) * margin
        self._low, self._span = low - padding, high - low + 2 * padding

    def position(self, value: float) -> str:
        return self.width(value - self._low)

    def width(self, difference: float) -> str:
        return f"{100 * abs(difference) / self._span:.2f}%"

    def span_css(self, start: float, end: float) -> str:
        """The CSS that stretches a box from one value to another."""
        return f"left:{self.position(min(start, end))};width:{self.width(end - start)}"

    def ticks(self) -> list[float]:
        """Round values, far enough from the ends to have room for their labels."""
        low, high = self._low + 0.03 * self._span, self._low + 0.97 * self._span
        ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
        return [round(float(tick), 12) for tick in ticks if low <= tick <= high]
