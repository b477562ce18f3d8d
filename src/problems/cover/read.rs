//! Knuth's DLX text format: a line of items, secondary ones after a `|`, then one option a line.

use super::{Cover, Error};
use crate::text::{Input, InputError, Lines};

impl Cover {
    /// Reads the DLX format, and returns the problem with any warnings. Lines that start with `|` are comments.
    ///
    /// # Errors
    ///
    /// If the input is malformed, or past the limits.
    pub fn read(input: Input) -> Result<(Self, Vec<InputError>), InputError> {
        let mut lines = Lines::new(input)?;
        let (mut cover, mut warnings) = (None::<Self>, Vec::new());
        while let Some((number, text)) = lines.next_whole()? {
            let fault = |Error(message)| lines.error(number, message);
            match &mut cover {
                _ if text.trim().is_empty()
                    || text.trim_start().starts_with('|')
                    || text.starts_with("# ") => {}
                None => {
                    let (primary, secondary) = text.split_once('|').unwrap_or((&text, ""));
                    if secondary.contains('|') || primary.split_whitespace().any(|name| name.contains(':')) {
                        return Err(lines.error(number, "the first line lists the items, with at most one `|` and no `:`; start a title with `|`"));
                    }
                    cover = Some(
                        Self::new(primary.split_whitespace(), secondary.split_whitespace()).map_err(fault)?,
                    );
                }
                Some(cover) => {
                    cover.add_option(text.split_whitespace()).map_err(fault)?;
                    if warnings.is_empty()
                        && cover.options.last().is_some_and(|option| {
                            option.iter().all(|&item| usize::from(item) >= cover.primary)
                        })
                    {
                        warnings.push(
                            lines.error(number, "this option has no primary item, so it is never chosen"),
                        );
                    }
                }
            }
        }
        Ok((
            cover.ok_or_else(|| {
                lines.error(
                    None,
                    "there is no problem in it; list the items on one line, then each option on its own",
                )
            })?,
            warnings,
        ))
    }
}
