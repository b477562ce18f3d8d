//! Line and scatter charts as SVG. Series differ in marker and dashes as well as in colour.

use crate::lab::THEME;
use crate::text::escape::markup;

const WIDTH: f64 = 600.0;
const PLOT_HEIGHT: f64 = 350.0;
/// The edges of the plotting area: left, right, top and bottom.
const AREA: [f64; 4] = [74.0, 580.0, 40.0, 300.0];
const LEGEND_ROW: f64 = 18.0;
/// A line with more points than this has markers on only this many.
const MAX_MARKERS: usize = 16;

const MARKERS: [&str; 6] = [
    "m-3.5 -3.5h7v7h-7z",
    "m0 -5l4.5 8h-9z",
    "m0 -5l5 5l-5 5l-5 -5z",
    "m-4 -4l8 8m0 -8l-8 8",
    "m0 5l4.5 -8h-9z",
    "m-5 0h10m-5 -5v10",
];
const DASHES: [&str; 5] = ["none", "7 3", "2 3", "9 3 2 3", "13 5"];

pub(super) struct Axis {
    pub title: String,
    /// How to write a power of ten, if the axis is logarithmic. Otherwise it counts in whole numbers.
    pub logarithmic: Option<fn(f64) -> String>,
}

pub(super) struct Series {
    /// The strategy's index, which gives it the same look in every chart.
    pub style: usize,
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

pub(super) struct Chart {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// Whether this is a scatter of points around a diagonal, rather than lines.
    pub is_scatter: bool,
}

/// An axis fitted to its data.
struct Scale {
    is_logarithmic: bool,
    range: (f64, f64),
    pixels: (f64, f64),
    ticks: Vec<(f64, String)>,
}

impl Scale {
    fn new(axis: &Axis, values: impl Iterator<Item = f64>, pixels: (f64, f64)) -> Self {
        let values: Vec<f64> =
            values.map(|value| if axis.logarithmic.is_some() { value.log10() } else { value }).collect();
        let low = values.iter().copied().reduce(f64::min).unwrap_or(0.0).floor();
        let high = values.iter().copied().fold(low + 1.0, f64::max).ceil();
        let steps = (0..19).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
        let step = steps.into_iter().find(|step| (high - low) / step <= 8.0).unwrap_or(high - low);
        let ticks = ((low / step).ceil() as i64..=(high / step).floor() as i64).map(|multiple| {
            match (multiple as f64 * step, axis.logarithmic) {
                (power, Some(write)) => (10_f64.powf(power), write(10_f64.powf(power))),
                (value, None) => (value, value.to_string()),
            }
        });
        Self {
            is_logarithmic: axis.logarithmic.is_some(),
            range: (low, high),
            pixels,
            ticks: ticks.collect(),
        }
    }

    fn pixel(&self, value: f64) -> f64 {
        let share = (if self.is_logarithmic { value.log10() } else { value } - self.range.0)
            / (self.range.1 - self.range.0);
        (10.0 * (self.pixels.0 + share * (self.pixels.1 - self.pixels.0))).round() / 10.0
    }
}

impl Series {
    /// A path through `line`, with a marker at each of `marked`.
    fn draw(&self, line: &[(f64, f64)], marked: impl Iterator<Item = (f64, f64)>) -> String {
        let points: Vec<String> = line.iter().map(|(x, y)| format!("{x},{y}")).collect();
        let markers: String =
            marked.map(|(x, y)| format!("M{x} {y}{}", MARKERS[self.style % MARKERS.len()])).collect();
        format!(
            "<g fill=\"none\" stroke-width=\"1.6\" style=\"stroke:var(--c{})\"><polyline stroke-dasharray=\"{}\" points=\"{}\"/><path d=\"{markers}\"/></g>\n",
            self.style % 7,
            DASHES[self.style % DASHES.len()],
            points.join(" "),
        )
    }
}

impl Chart {
    pub(super) fn to_svg(&self) -> String {
        let [left, right, top, bottom] = AREA;
        let points = || self.series.iter().flat_map(|series| series.points.iter().copied());
        // A scatter has one range for both axes, so that its diagonal means equal.
        let also = |other: f64| self.is_scatter.then_some(other);
        let x =
            Scale::new(&self.x, points().flat_map(|(x, y)| also(y).into_iter().chain([x])), (left, right));
        let y =
            Scale::new(&self.y, points().flat_map(|(x, y)| also(x).into_iter().chain([y])), (bottom, top));
        let text = |x: f64, y: f64, attributes: &str, text: &str| {
            format!("<text x=\"{x}\" y=\"{y}\" {attributes}>{}</text>\n", markup(text))
        };

        let mut body = text(12.0, 22.0, "font-size=\"14\" font-weight=\"bold\"", &self.title);
        for (value, label) in &x.ticks {
            body += &format!("<path class=\"rule\" d=\"M{} {top}V{bottom}\"/>", x.pixel(*value));
            body += &text(x.pixel(*value), bottom + 17.0, "text-anchor=\"middle\"", label);
        }
        for (value, label) in &y.ticks {
            body += &format!("<path class=\"rule\" d=\"M{left} {}H{right}\"/>", y.pixel(*value));
            body += &text(left - 8.0, y.pixel(*value) + 4.0, "text-anchor=\"end\"", label);
        }
        body += &text(
            left.midpoint(right),
            bottom + 36.0,
            "class=\"soft\" text-anchor=\"middle\"",
            &self.x.title,
        );
        body += &text(
            -top.midpoint(bottom),
            16.0,
            "class=\"soft\" text-anchor=\"middle\" transform=\"rotate(-90)\"",
            &self.y.title,
        );
        body.extend(
            self.is_scatter.then(|| format!("<path class=\"edge\" d=\"M{left} {bottom}L{right} {top}\"/>")),
        );

        let legend_columns = if self.series.iter().all(|series| series.name.len() < 36) { 2 } else { 1 };
        for (index, series) in self.series.iter().enumerate() {
            let pixels: Vec<(f64, f64)> =
                series.points.iter().map(|&(across, up)| (x.pixel(across), y.pixel(up))).collect();
            let (key_x, key_y) = (
                20.0 + 290.0 * (index % legend_columns) as f64,
                PLOT_HEIGHT + 10.0 + LEGEND_ROW * (index / legend_columns) as f64,
            );
            let (lines, stride) = if self.is_scatter {
                (0, 1)
            } else {
                (usize::MAX, pixels.len().div_ceil(MAX_MARKERS).max(1))
            };
            body += &series.draw(&pixels[..pixels.len().min(lines)], pixels.iter().copied().step_by(stride));
            body += &series.draw(
                &[(key_x, key_y), (key_x + 44.0, key_y)][..lines.min(2)],
                [(key_x + 22.0, key_y)].into_iter(),
            );
            body += &text(key_x + 52.0, key_y + 4.0, "", &series.name);
        }
        let height = PLOT_HEIGHT + 10.0 + LEGEND_ROW * self.series.len().div_ceil(legend_columns) as f64;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\">\n\
             <title>{}</title>\n<style>{THEME}</style>\n{body}</svg>\n",
            markup(&self.title)
        )
    }
}
