from households.models.accounts import ApiToken, Role, Subscription, User
from households.models.household import ConsentText, Household, Withdrawal
from households.models.study import Logo, Study
from households.models.translatable import Translatable, Wording

__all__ = [
    "ApiToken",
    "ConsentText",
    "Household",
    "Logo",
    "Role",
    "Study",
    "Subscription",
    "Translatable",
    "User",
    "Withdrawal",
    "Wording",
]
