//! Line and scatter charts as SVG. Series differ in marker and dashes as well as in colour.

use backtrail_io::text::escape::markup;

use crate::ink::{self, EDGE, RULE, SOFT_TEXT};

const WIDTH: f64 = 600.0;
const PLOT_HEIGHT: f64 = 350.0;
/// The edges of the plotting area: left, right, top and bottom.
const AREA: [f64; 4] = [74.0, 574.0, 40.0, 300.0];
const LEGEND_ROW: f64 = 18.0;
/// A line with more points than this has markers on only this many.
const MAX_MARKERS: usize = 16;

/// Keeps a number such as 0.3 from landing just beside its tick.
pub(crate) const ROUNDING: f64 = 1e-9;

const MARKERS: [&str; 6] = [
    "m-3.5 -3.5h7v7h-7z",
    "m0 -5l4.5 8h-9z",
    "m0 -5l5 5l-5 5l-5 -5z",
    "m-4 -4l8 8m0 -8l-8 8",
    "m0 5l4.5 -8h-9z",
    "m-5 0h10m-5 -5v10",
];
const DASHES: [&str; 5] = ["none", "7 3", "2 3", "9 3 2 3", "13 5"];

pub(crate) struct Axis {
    pub title: String,
    /// How to write a tick, if the axis is logarithmic. Otherwise it is linear.
    pub logarithmic: Option<fn(f64) -> String>,
    /// Values that it shows even if no point has them.
    pub spans: Vec<f64>,
}

pub(crate) struct ChartSeries {
    /// The strategy's index, which gives it the same look in every chart.
    pub style: usize,
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

pub(crate) struct Chart {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<ChartSeries>,
    pub style: ChartStyle,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ChartStyle {
    Lines,
    /// Each point holds until the next.
    Steps,
    /// Points around a diagonal.
    Scatter,
}

/// An axis fitted to its data.
struct Scale {
    is_logarithmic: bool,
    range: (f64, f64),
    pixels: (f64, f64),
    ticks: Vec<(f64, String)>,
}

impl Scale {
    fn new(axis: &Axis, mut values: Vec<f64>, pixels: (f64, f64)) -> Self {
        values.extend(&axis.spans);
        if axis.logarithmic.is_some() {
            values.iter_mut().for_each(|value| *value = value.log10());
        }
        let low = values.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let high = values.iter().copied().fold(low, f64::max);
        let high = if high > low { high } else { low + 1.0 };
        let has_whole_ticks = axis.logarithmic.is_some() || values.iter().all(|value| value.fract() == 0.0);
        let least_power = if has_whole_ticks { 0 } else { -6 };
        let steps =
            (least_power..19).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
        let step = steps.into_iter().find(|step| (high - low) / step <= 8.0).unwrap_or(high - low);
        let unit = step.min(1.0);
        let (low, high) = ((low / unit + ROUNDING).floor() * unit, (high / unit - ROUNDING).ceil() * unit);
        let multiples = (low / step - ROUNDING).ceil() as i64..=(high / step + ROUNDING).floor() as i64;
        let places = multiples.map(|multiple| multiple as f64 * step);
        let ticks = match axis.logarithmic {
            Some(write) => {
                // A short axis would have too few ticks at the powers of ten alone.
                let digits: &[f64] = if high - low <= 2.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
                let values =
                    places.flat_map(|power| digits.iter().map(move |digit| digit * 10_f64.powf(power)));
                values
                    .filter(|value| value.log10() <= high + ROUNDING)
                    .map(|value| (value, write(value)))
                    .collect()
            }
            None => {
                let decimals = (-unit.log10() - ROUNDING).ceil() as usize;
                places.map(|value| (value, format!("{value:.decimals$}"))).collect()
            }
        };
        Self { is_logarithmic: axis.logarithmic.is_some(), range: (low, high), pixels, ticks }
    }

    fn pixel(&self, value: f64) -> f64 {
        let share = (if self.is_logarithmic { value.log10() } else { value } - self.range.0)
            / (self.range.1 - self.range.0);
        (10.0 * (self.pixels.0 + share * (self.pixels.1 - self.pixels.0))).round() / 10.0
    }
}

impl ChartSeries {
    /// A path through `line`, with a marker at each of `marked`.
    fn draw(&self, line: &[(f64, f64)], marked: &[(f64, f64)]) -> String {
        let points: Vec<String> = line.iter().map(|(x, y)| format!("{x},{y}")).collect();
        let markers: String =
            marked.iter().map(|(x, y)| format!("M{x} {y}{}", MARKERS[self.style % MARKERS.len()])).collect();
        format!(
            "<g {} stroke-width=\"1.6\"><polyline stroke-dasharray=\"{}\" points=\"{}\"/><path d=\"{markers}\"/></g>\n",
            ink::series(self.style),
            DASHES[self.style % DASHES.len()],
            points.join(" "),
        )
    }
}

/// One image with these charts, one below another.
pub(crate) fn to_svg(charts: &[Chart]) -> String {
    let (mut body, mut height) = (String::new(), 0.0);
    for chart in charts {
        let (drawing, own_height) = chart.draw();
        body += &format!("<g transform=\"translate(0 {height})\">\n{drawing}</g>\n");
        height += own_height;
    }
    ink::svg(WIDTH, height, &markup(&charts[0].title), &body)
}

impl Chart {
    /// Its elements, and its height.
    fn draw(&self) -> (String, f64) {
        let ([left, right, top, bottom], is_scatter) = (AREA, self.style == ChartStyle::Scatter);
        let (mut xs, mut ys): (Vec<f64>, Vec<f64>) =
            self.series.iter().flat_map(|series| &series.points).copied().unzip();
        // A scatter has one range for both axes, so that its diagonal means equal.
        if is_scatter {
            xs.append(&mut ys);
            ys.clone_from(&xs);
        }
        let (x, y) = (Scale::new(&self.x, xs, (left, right)), Scale::new(&self.y, ys, (bottom, top)));
        let text = |x: f64, y: f64, attributes: &str, text: &str| {
            format!("<text x=\"{x}\" y=\"{y}\" {attributes}>{}</text>\n", markup(text))
        };

        let mut body = text(12.0, 22.0, "font-size=\"14\" font-weight=\"bold\"", &self.title);
        for (value, label) in &x.ticks {
            body += &format!("<path {RULE} d=\"M{} {top}V{bottom}\"/>", x.pixel(*value));
            body += &text(x.pixel(*value), bottom + 17.0, "text-anchor=\"middle\"", label);
        }
        for (value, label) in &y.ticks {
            body += &format!("<path {RULE} d=\"M{left} {}H{right}\"/>", y.pixel(*value));
            body += &text(left - 8.0, y.pixel(*value) + 4.0, "text-anchor=\"end\"", label);
        }
        let soft = format!("{SOFT_TEXT} text-anchor=\"middle\"");
        body += &text(left.midpoint(right), bottom + 36.0, &soft, &self.x.title);
        body +=
            &text(-top.midpoint(bottom), 16.0, &format!("{soft} transform=\"rotate(-90)\""), &self.y.title);
        if is_scatter {
            body += &format!("<path {EDGE} d=\"M{left} {bottom}L{right} {top}\"/>");
        }

        let legend_columns = if self.series.iter().all(|series| series.name.len() < 36) { 2 } else { 1 };
        for (index, series) in self.series.iter().enumerate() {
            let pixels: Vec<(f64, f64)> =
                series.points.iter().map(|&(across, up)| (x.pixel(across), y.pixel(up))).collect();
            let (key_x, key_y) = (
                20.0 + 290.0 * (index % legend_columns) as f64,
                PLOT_HEIGHT + 10.0 + LEGEND_ROW * (index / legend_columns) as f64,
            );
            let stride = if is_scatter { 1 } else { pixels.len().div_ceil(MAX_MARKERS).max(1) };
            let key = [(key_x, key_y), (key_x + 44.0, key_y)];
            let corners = pixels.windows(2).flat_map(|pair| [(pair[1].0, pair[0].1), pair[1]]);
            let (line, key_line) = match self.style {
                ChartStyle::Lines => (pixels.clone(), &key[..]),
                ChartStyle::Steps => (pixels.first().copied().into_iter().chain(corners).collect(), &key[..]),
                ChartStyle::Scatter => (Vec::new(), &[][..]),
            };
            body += &series.draw(&line, &Vec::from_iter(pixels.iter().copied().step_by(stride)));
            body += &series.draw(key_line, &[(key_x + 22.0, key_y)]);
            body += &text(key_x + 52.0, key_y + 4.0, "", &series.name);
        }
        let height = PLOT_HEIGHT + 10.0 + LEGEND_ROW * self.series.len().div_ceil(legend_columns) as f64;
        (body, height)
    }
}
