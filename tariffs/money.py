"""An amount of money that writes itself."""

from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal

from django.utils.formats import number_format
from django.utils.translation import pgettext

CENT, WHOLE = Decimal("0.01"), Decimal(1)


@dataclass(frozen=True, order=True)
class Money:
    """An amount in the study's currency. As text, an estimate has no cents."""

    amount: Decimal
    currency: str
    is_estimate: bool = False

    @property
    def estimate(self) -> "Money":
        """Return the same amount as an estimate."""
        return replace(self, is_estimate=True)

    @property
    def rounded(self) -> Decimal:
        """Return the amount as it is shown. An estimate of something is never nothing."""
        cents = self.amount.quantize(CENT, ROUND_HALF_UP)
        if not self.is_estimate:
            return cents
        return self.amount.quantize(WHOLE, ROUND_HALF_UP) or cents.compare(0)

    @property
    def size(self) -> "Money":
        """Return it without its sign."""
        return replace(self, amount=abs(self.amount))

    def __sub__(self, other: "Money") -> "Money":
        """Return the difference. Between estimates, it is that of the amounts as they are shown."""
        if self.is_estimate or other.is_estimate:
            return Money(self.estimate.rounded - other.estimate.rounded, self.currency, True)
        return Money(self.amount - other.amount, self.currency)

    def __float__(self) -> float:
        return float(self.amount)

    def __str__(self) -> str:
        return in_currency(self.rounded, self.currency)


def in_currency(amount: Decimal, currency: str) -> str:
    """Write an amount with its currency, and with as many decimals as it has."""
    if currency[-1:].isalpha():
        # Translators: Money in a currency of letters, such as CHF 12.50. Give the usual order.
        pattern = pgettext("money", "%(currency)s %(amount)s")
    else:
        # Translators: Money with a symbol, such as €12.50. Give the usual order and spacing.
        pattern = pgettext("money", "%(currency)s%(amount)s")
    digits = number_format(f"{abs(amount):f}", force_grouping=True)
    money = pattern.replace(" ", "\xa0") % {"currency": currency, "amount": digits}
    return "−" * (amount < 0) + money.strip()
