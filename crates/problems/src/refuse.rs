//! How the readers of files give up.

/// Returns a fault on this line. The message is formatted, and may go on after a `;` with a remedy, which stays data.
macro_rules! refuse {
    ($line:expr, $text:literal $(, $argument:expr)* $(; $remedy:expr)?) => {{
        let message = backtrail_message::message![format!($text $(, $argument)*) $(, $remedy)?];
        return Err(backtrail_io::text::fault($line, message));
    }};
}
