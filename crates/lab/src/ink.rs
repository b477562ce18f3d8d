//! The colours of pictures.
//!
//! An SVG has them as plain attributes, which every renderer knows. Its classes let a page's style replace them in the dark.

pub(super) const SOFT_TEXT: &str = r##"class="soft" fill="#59636e""##;
pub(super) const GOOD_TEXT: &str = r##"class="good" fill="#0a7a3d" font-weight="bold""##;
pub(super) const BAD_TEXT: &str = r##"class="bad" fill="#c2410c""##;
pub(super) const RULE: &str = r##"class="rule" fill="none" stroke="#c9ced6""##;
pub(super) const EDGE: &str = r##"class="edge" fill="none" stroke="#59636e""##;

/// Series differ in their markers and dashes too.
const SERIES: [&str; 7] = ["#0072b2", "#d55e00", "#00865f", "#b0508a", "#9a6a00", "#5b4fc4", "#444444"];

pub(super) fn series(number: usize) -> String {
    format!(
        r#"class="series{}" fill="none" stroke="{}""#,
        number % SERIES.len(),
        SERIES[number % SERIES.len()]
    )
}

/// A whole image. The `title` must be escaped already.
pub(super) fn svg(width: f64, height: f64, title: &str, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" role=\"img\" \
         font-family=\"sans-serif\" font-size=\"12\" fill=\"#1b1f24\">\n<title>{title}</title>\n\
         <rect class=\"paper\" width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n{body}</svg>\n"
    )
}
