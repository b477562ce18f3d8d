//! Numbers and times that are only known roughly, as people read them.

/// Three significant digits, or all of a small number.
pub fn number(value: f64) -> String {
    match value {
        ..1e5 => format!("{value:.0}"),
        _ => format!("{value:.2e}"),
    }
}

pub fn time(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "h"), (60.0, "min"), (1.0, "s")];
    let (size, name) = units.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1e-3, "ms"));
    match seconds / size {
        amount @ ..100.0 => format!("{amount:.1} {name}"),
        amount => format!("{} {name}", number(amount)),
    }
}

/// So many core-seconds, as a number of core-hours with three significant digits.
pub fn core_hours(seconds: f64) -> String {
    match seconds / 3600.0 {
        hours @ 1e-6..100.0 => format!("{hours:.*}", (2.0 - hours.log10().floor()) as usize),
        hours => number(hours.abs()),
    }
}
