//! Reads a table, says how on stderr, and writes it clean: `read INPUT [OUTPUT|-] [OPTIONS_AS_JSON]`.

use std::{error::Error, io, path::Path, process::ExitCode, time::Instant};

use geodesica_tables::{Format, Source, Staged, read};

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let argument = |at: usize, default| arguments.get(at).map_or(default, String::as_str);
    match convert(argument(0, "-"), argument(1, "-"), argument(2, "{}")) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn convert(input: &str, output: &str, options: &str) -> Result<(), Box<dyn Error>> {
    let source = if input == "-" { Source::Stdin } else { Source::Path(input.into()) };
    let start = Instant::now();
    let table = read(&source, &serde_json::from_str(options)?)?;
    let read_in = start.elapsed();
    eprintln!("{}", table.reading);
    if output == "-" {
        return Ok(table.write(Format::Csv, &mut io::stdout())?);
    }
    let mut file = Staged::beside(Path::new(output))?;
    table.write(Format::of_path(Path::new(output))?, &mut file)?;
    file.commit()?;
    eprintln!("Read in {read_in:.2?}, written in {:.2?}.", start.elapsed() - read_in);
    Ok(())
}
