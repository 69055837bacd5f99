//! The `geodesica` command.

fn main() -> std::process::ExitCode {
    geodesica_cli::run(std::env::args_os()).into()
}
