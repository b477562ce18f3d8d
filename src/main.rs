//! The `backtrail` command.

fn main() -> std::process::ExitCode {
    backtrail_command::run(std::env::args_os().collect()).into()
}
