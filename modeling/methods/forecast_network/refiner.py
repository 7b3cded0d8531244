"""The network's place in a forecast: it takes over each home's first two weeks from the model."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta

import numpy as np

from common.period import Period
from common.progress import Progress
from modeling.methods.baseline.days import Days
from modeling.methods.forecast.forecaster import MAX_HOMES, sample
from modeling.methods.forecast.projection import Projection, Refiner
from modeling.methods.forecast.replay import REFIT_DAYS, REPLAYED_DAYS
from modeling.methods.forecast_network.network import Network
from modeling.methods.forecast_network.results import WINDOW
from modeling.methods.forecast_network.windows import Metered, conditions
from weather.daily import DailyWeather

REACH = WINDOW  # days. After that, a window would hold nothing but the network's own forecasts


@dataclass
class NetworkRefiner(Refiner):
    """Trains networks on these homes as a replay goes on, each on the days before it is used."""

    days: Days
    weather: DailyWeather
    seed: int = 0
    progress: Progress = lambda share: None
    networks: dict[date, Network] = field(default_factory=dict)  # by the first day not seen

    def __post_init__(self) -> None:
        self.days = self.days[sample(len(self.days), MAX_HOMES)]

    def refine(self, model: Projection, days: Days, today: date = date.max) -> Projection:
        metered, ends = Metered.of(days), days.ends
        homes = np.flatnonzero(metered.has_window[np.arange(len(days)), ends])
        if not homes.size or not (network := self._network_on(today)):
            return model
        period = Period(days.period.start, days.period.end + timedelta(REACH))
        shared = conditions(self.weather.before(today), period)
        windows, level = metered.windows(homes, ends[homes], shared)
        kwh = np.full((len(days), REACH), np.nan)
        coming = shared[ends[homes, None] + np.arange(REACH)]
        kwh[homes] = level[:, None] * network.roll(windows, coming)

        lead = model.calendar.lead
        own = np.take_along_axis(kwh, lead.clip(0, REACH - 1), axis=1)
        refined = (lead >= 0) & (lead < REACH) & ~np.isnan(own)
        return replace(model, estimated=np.where(refined, own, model.estimated), refined=refined)

    def _network_on(self, today: date) -> Network | None:
        """Return the newest network that had not seen that day, after training one if it is due."""
        if not self.days.is_known.any():
            return None
        period = self.days.period
        until, last = min(today, period.end), self.trained_by(today)
        self.progress(max(1 - (period.end - until).days / min(len(period), REPLAYED_DAYS), 0))
        # A young study is retrained whenever its readings have doubled, and the end is always due.
        wait = min(timedelta(REFIT_DAYS), last - period.start) if last else timedelta(0)
        if not last or until >= min(last + wait, period.end) > last:
            past = Metered.of(self.days.on(Period(period.start, until)))
            if network := Network.fit(past, self.weather.before(until), self.seed):
                self.networks[until], last = network, until
        return self.networks[last] if last else None

    def trained_by(self, day: date) -> date | None:
        """Return the key of the newest network that has seen nothing from that day on."""
        return max((each for each in self.networks if each <= day), default=None)
