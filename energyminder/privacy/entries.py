"""What the ledger holds. None has an address, a secret, an answer or a reading.

The names of these classes and their fields are stored, and must stay.
"""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import date, datetime
from types import SimpleNamespace

Account = tuple[int, datetime]  # its number and when it joined, as a restore can reuse a number


def fingerprint(secret: str) -> str:
    """Return a short hash that recognises a secret without revealing it."""
    return hashlib.sha256(secret.encode()).hexdigest()[:16]


def checksum(address: str) -> str:
    """Return a hash long enough to notice a change, and far too short to find the address by."""
    return fingerprint(address.lower())[:4]


def wording_fingerprint(wording: SimpleNamespace | None) -> str:
    """Recognise a consent text's wording by its words, as a restore can reuse its number."""
    if wording is None:
        return ""
    return fingerprint(f"{wording.language}\n{wording.hours_clause}\n{wording.text}")


@dataclass(frozen=True)
class Home:
    """A household, by its account and its survey id: an imported one can get an account later."""

    account: Account | None
    survey: str


@dataclass(frozen=True)
class Days:
    """A span of a meter's days. The end is excluded, and None leaves a side open."""

    meter: str
    start: date | None
    end: date | None


@dataclass(frozen=True)
class Entry:
    """One line of the ledger."""

    given_at: datetime

    @property
    def subject(self) -> Hashable:
        """Return what it is about. Of the entries of one kind and subject, only the last counts."""
        return repr(self)


@dataclass(frozen=True)
class BackupTaken(Entry):
    """Proof that a copy of the ledger belongs to a backup, and is not older."""


@dataclass(frozen=True)
class Upgrade(Entry):
    """What was left when a study of the first release was upgraded. All else had been deleted.

    The entries of the same moment say what state the accounts and households were in.
    """

    study: str  # its secret key's fingerprint
    rows: dict[str, list[int]]  # by the label of their model
    codes: list[str]  # their fingerprints, keyed with the secret key because they still work


@dataclass(frozen=True)
class Order(Entry):
    """An erasure: which accounts, imported surveys and days of readings to erase."""

    accounts: list[Account]
    surveys: list[str]
    days: list[Days]


@dataclass(frozen=True)
class TornOrder(Entry):
    """What could be read of an order whose line was cut off."""

    account: Account


@dataclass(frozen=True)
class Closing(Entry):
    """The study was closed or reopened, or its retention period changed."""

    closed_at: datetime | None  # None: reopened
    retention_days: int


@dataclass(frozen=True)
class Purge(Entry):
    """The study's personal data was purged."""

    pass


@dataclass(frozen=True)
class CodeEnded(Entry):
    """An invitation's code was used or replaced."""

    meter: int
    code: str  # its fingerprint


@dataclass(frozen=True)
class ImportUndone(Entry):
    """An import was undone, or a held one discarded."""

    number: int
    started_at: datetime


@dataclass(frozen=True)
class AccountEntry(Entry):
    account: Account

    @property
    def subject(self) -> Hashable:
        return self.account


@dataclass(frozen=True)
class Access(AccountEntry):
    """Whether an account may sign in, and its roles."""

    is_active: bool
    roles: list[str]


@dataclass(frozen=True)
class NewPassword(AccountEntry):
    hash: str  # its fingerprint


@dataclass(frozen=True)
class NewAddress(AccountEntry):
    address: str  # its checksum


@dataclass(frozen=True)
class AddressDropped(AccountEntry):
    address: str  # its checksum

    @property
    def subject(self) -> Hashable:
        return self.account, self.address


@dataclass(frozen=True)
class TokenRevoked(AccountEntry):
    digest: str  # its fingerprint

    @property
    def subject(self) -> Hashable:
        return self.digest


@dataclass(frozen=True)
class SignInDropped(AccountEntry):
    """The utility's sign-in no longer opens an account."""


@dataclass(frozen=True)
class Factor(AccountEntry):
    """A second factor was added, used or removed."""

    type: str
    secret: str | None  # its fingerprint. None: removed
    used_codes: int = 0  # a bit for each recovery code

    @property
    def subject(self) -> Hashable:
        return self.account, self.type


@dataclass(frozen=True)
class MailChoice(AccountEntry):
    topic: str
    is_on: bool

    @property
    def subject(self) -> Hashable:
        return self.account, self.topic


@dataclass(frozen=True)
class HomeEntry(Entry):
    home: Home


@dataclass(frozen=True)
class Consent(HomeEntry):
    """A household withdrew, or consented again."""

    withdrawn_at: datetime | None  # None: given again
    wording: str = ""  # the fingerprint of what it then agreed to. Earlier releases wrote none.

    @property
    def subject(self) -> Hashable:
        return self.home.account or self.home.survey


@dataclass(frozen=True)
class Dismissal(HomeEntry):
    """A household lost its admission."""

    pass


@dataclass(frozen=True)
class TrialLeft(HomeEntry):
    trial: int


@dataclass(frozen=True)
class AnswerTakenBack(HomeEntry):
    question: str  # its key


@dataclass(frozen=True)
class TypedEntryRemoved(HomeEntry):
    number: int


@dataclass(frozen=True)
class OwnPricesRemoved(HomeEntry):
    number: int


@dataclass(frozen=True)
class TariffChoiceRemoved(HomeEntry):
    number: int


@dataclass(frozen=True)
class Move(HomeEntry):
    """An occupancy got an end, or lost it."""

    occupancy: int
    days: Days  # without an end: the home did not move out after all

    @property
    def subject(self) -> Hashable:
        return self.home.account or self.home.survey, self.occupancy


@dataclass(frozen=True)
class LinkCancelled(HomeEntry):
    """An occupancy was removed as a mistake."""

    occupancy: int
    meter: str = ""  # its id. Earlier releases wrote none.


Known = (
    BackupTaken
    | Upgrade
    | Order
    | TornOrder
    | Closing
    | Purge
    | CodeEnded
    | ImportUndone
    | Access
    | NewPassword
    | NewAddress
    | AddressDropped
    | TokenRevoked
    | SignInDropped
    | Factor
    | MailChoice
    | Consent
    | Dismissal
    | TrialLeft
    | AnswerTakenBack
    | TypedEntryRemoved
    | OwnPricesRemoved
    | TariffChoiceRemoved
    | Move
    | LinkCancelled
)
