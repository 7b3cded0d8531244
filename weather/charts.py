"""The operator's chart of the weather."""

import numpy as np
from django.utils.translation import gettext as _

from common.arrays import Floats
from common.charts import Chart, Series
from common.formatting import written
from common.period import Period
from weather.daily import DailyWeather


def temperatures(weather: DailyWeather, period: Period) -> Chart:
    """Return each day's mean, beside the normal one if that is known."""
    series = [Series(_("The day's mean"), "line", _plain(weather.on(period).temp_c))]
    if np.isfinite(normal := weather.normal(weather.temp_c, period)).all():
        series.append(Series(_("Normal"), "efficient", _plain(normal)))
    labels = [written(day, "j M Y") for day in period.days]
    return Chart("weather", _("Day"), labels, series, unit="°C")


def _plain(values: Floats) -> list[float | None]:
    return [None if np.isnan(value) else round(value, 1) for value in values.tolist()]
