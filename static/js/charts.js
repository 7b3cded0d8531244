// Draws each chart from the plain values that the server put beside its canvas.

const token = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const written = (number) => number.toLocaleString(document.documentElement.lang);

function colourOf(place, spec) {
  const chosen = spec.mine === null ? spec.marked : [spec.mine];
  return token(chosen.length === 0 ? "history" : chosen.includes(place) ? "accent" : "others");
}

function dataset(series, spec) {
  const shared = { label: series.label, data: series.values };
  const isOther = series.look.startsWith("other");
  if (series.look.endsWith("bars")) {
    const colour = (_, bar) => (isOther ? token("more-bar") : colourOf(bar, spec));
    return { ...shared, type: "bar", order: 1, grouped: !spec.is_clock, borderRadius: spec.is_clock ? 2 : 4, maxBarThickness: 44, pointStyle: "rect", backgroundColor: series.values.map(colour) };
  }
  if (series.look === "range") {
    return { ...shared, type: "bar", order: 1, borderRadius: 4, borderSkipped: false, maxBarThickness: 14, backgroundColor: token("history") };
  }
  if (series.look.endsWith("dots")) {
    return { ...shared, type: "line", showLine: false, clip: false, pointRadius: isOther ? 6 : 4.5, pointStyle: isOther ? "triangle" : "circle", backgroundColor: token(isOther ? "more-bar" : "ink") };
  }
  if (series.look === "line") {
    return { ...shared, type: "line", borderColor: token("accent"), backgroundColor: token("accent"), borderWidth: 2.5, pointRadius: 0, pointStyle: "line" };
  }
  // The two lines differ in dash as well as in colour.
  const isAverage = series.look === "average";
  const colour = token(isAverage ? "ink" : "more");
  return { ...shared, type: "line", borderColor: colour, backgroundColor: colour, borderWidth: 2, borderDash: isAverage ? [] : [5, 4], pointRadius: 0, pointStyle: "line" };
}

const valuesAtBarEnds = {
  id: "valuesAtBarEnds",
  afterDatasetsDraw(chart) {
    Object.assign(chart.ctx, { fillStyle: token("ink"), font: `600 14px ${Chart.defaults.font.family}`, textBaseline: "middle" });
    chart.getDatasetMeta(0).data.forEach((bar, index) => {
      chart.ctx.fillText(written(chart.data.datasets[0].data[index]), bar.x + 8, bar.y);
    });
  },
};

// A gap must not look like a day without use.
const stripesOverGaps = (gaps) => ({
  id: "stripesOverGaps",
  beforeDatasetsDraw({ ctx, chartArea: { left, top, width, height }, data }) {
    const slot = width / data.labels.length;
    ctx.save();
    ctx.beginPath();
    gaps.forEach((place) => ctx.rect(left + place * slot, top, slot, height));
    ctx.clip();
    ctx.beginPath();
    for (let x = left - height; x < left + width; x += 7) {
      ctx.moveTo(x, top + height);
      ctx.lineTo(x + height, top);
    }
    Object.assign(ctx, { strokeStyle: token("edge"), globalAlpha: 0.45 }).stroke();
    ctx.restore();
  },
});

// The edges say where a stretch starts and ends without relying on its colour.
const bandsOverMarked = (marked) => ({
  id: "bandsOverMarked",
  beforeDatasetsDraw({ ctx, chartArea: { left, top, width, height }, data }) {
    const slot = width / data.labels.length;
    ctx.save();
    for (const start of marked.filter((place) => !marked.includes(place - 1))) {
      const end = marked.find((place) => place >= start && !marked.includes(place + 1)) + 1;
      const band = [left + start * slot, top, (end - start) * slot, height];
      Object.assign(ctx, { fillStyle: token("accent-soft"), strokeStyle: token("accent") });
      ctx.setLineDash([3, 3]);
      ctx.fillRect(...band);
      ctx.strokeRect(...band);
    }
    ctx.restore();
  },
});

// A label in two lines leaves room for its bar on a phone, and fits under the last bars.
const inTwoLines = (label) => label.split(/ (.*)/u, 2);

const everyFewHours = (label, width) => (label.endsWith(":00") && parseInt(label, 10) % (width < 480 ? 6 : 3) === 0 ? label : "");

function drawClockFace(canvas, spec) {
  const [{ label, values }] = spec.series;
  const pointLabels = { display: true, callback: (time) => everyFewHours(time, Infinity) };
  return new Chart(canvas, {
    type: "polarArea",
    data: { labels: spec.labels, datasets: [{ label, data: values, borderWidth: 0, backgroundColor: values.map((_, place) => colourOf(place, spec)) }] },
    options: {
      animation: false,
      maintainAspectRatio: false,
      scales: { r: { pointLabels, ticks: { maxTicksLimit: 4, showLabelBackdrop: false } } },
      plugins: { legend: { display: false }, title: { display: true, position: "bottom", text: spec.unit, font: { weight: "normal" } } },
    },
  });
}

// Groups differ in shape as well as in colour.
const SHAPES = ["circle", "triangle", "rect", "rectRot", "crossRot", "star", "cross", "rectRounded", "dash", "line"];

function drawMap(canvas, spec) {
  const datasets = spec.series.map(({ label, values }, place) => {
    const colour = token(`group-${place % 5}`);
    return { label, data: values, pointStyle: SHAPES[place], pointRadius: 3, backgroundColor: colour, borderColor: colour };
  });
  const axis = { ticks: { display: false }, grid: { display: false } };
  return new Chart(canvas, {
    type: "scatter",
    data: { datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      scales: { x: axis, y: axis },
      plugins: { tooltip: { enabled: false }, legend: { display: datasets.length > 1, position: "bottom", align: "start", labels: { usePointStyle: true } } },
    },
  });
}

function draw(holder) {
  const spec = JSON.parse(holder.querySelector("script").textContent);
  const looks = spec.series.map((series) => series.look);
  if (looks.includes("map")) return drawMap(holder.querySelector("canvas"), spec);
  if (looks.includes("wedges")) return drawClockFace(holder.querySelector("canvas"), spec);
  const labels = spec.horizontal ? spec.labels.map(inTwoLines) : spec.labels;
  const names = { offset: true, grid: { display: false }, title: { display: spec.names_axis, text: spec.heading }, ticks: { maxRotation: 0, autoSkip: spec.mine === null, autoSkipPadding: 16 } };
  if (spec.all_labels) {
    const shortened = (bar) => labels[bar].replace(/^(.{20}).{2,}$/u, "$1…");
    names.ticks = { autoSkip: false, maxRotation: 60, font: { size: 11 }, callback: shortened };
  }
  if (spec.mine !== null && !spec.horizontal) {
    names.ticks.callback = (bar) => (bar === spec.mine ? inTwoLines(labels[bar]) : "");
  }
  if (spec.is_clock) {
    names.ticks = { autoSkip: false, maxRotation: 0, callback: (bar) => everyFewHours(labels[bar], holder.clientWidth) };
    // A time belongs at the start of its bar, where a band begins too.
    names.afterFit = (axis) => (axis.options.ticks.labelOffset = -axis.width / labels.length / 2);
  }
  const isWhole = spec.series.every(({ values }) => values.every(Number.isInteger));
  const amounts = { beginAtZero: !looks.includes("other dots"), display: !spec.horizontal, border: { display: false }, ticks: { maxTicksLimit: 5, precision: isWhole ? 0 : undefined }, title: { display: true, text: spec.unit } };
  return new Chart(holder.querySelector("canvas"), {
    type: "bar",
    data: { labels, datasets: spec.series.map((series) => dataset(series, spec)) },
    plugins: spec.horizontal ? [valuesAtBarEnds] : [stripesOverGaps(spec.gaps), bandsOverMarked(spec.marked)],
    options: {
      animation: false,
      devicePixelRatio: Math.max(devicePixelRatio, 2), // sharp on paper too
      maintainAspectRatio: false,
      indexAxis: spec.horizontal ? "y" : "x",
      layout: { padding: { right: spec.horizontal ? 52 : 0 } },
      interaction: { mode: "index", intersect: false, axis: spec.horizontal ? "y" : "x" },
      scales: spec.horizontal ? { x: amounts, y: names } : { x: names, y: amounts },
      plugins: { legend: { display: looks.length > 1 && !looks.includes("range"), position: "bottom", align: "start", labels: { usePointStyle: true, pointStyleWidth: looks.includes("average") || looks.includes("line") ? 24 : undefined, sort: (a, b) => a.datasetIndex - b.datasetIndex } } },
    },
  });
}

let charts = [];

function drawAll() {
  charts.forEach((chart) => chart.destroy());
  Object.assign(Chart.defaults, { locale: document.documentElement.lang, color: token("muted"), borderColor: token("line") });
  Object.assign(Chart.defaults.font, { family: getComputedStyle(document.body).fontFamily, size: 13 });
  charts = [...document.querySelectorAll("[data-chart]")].map(draw);
}

document.addEventListener("htmx:afterSettle", drawAll);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
document.fonts.ready.then(drawAll);
