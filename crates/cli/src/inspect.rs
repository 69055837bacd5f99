//! `geodesica inspect`

use anyhow::Result;
use clap::Args;
use geodesica_report::Inspection;
use geodesica_tables::{Missing, ReadOptions};

use crate::flags::{InputFlags, ReadFlags};

#[derive(Args)]
pub struct Inspect {
    #[command(flatten)]
    input: InputFlags,
    /// Print everything, numbers included, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Inspect {
    pub fn run(self) -> Result<()> {
        let reading = self.reading.over(ReadOptions { missing: Missing::Keep, ..ReadOptions::default() });
        let table = self.input.input().table(&reading)?;
        let inspection = Inspection::of(&table);
        if self.json {
            crate::tell(&table.reading);
            crate::print(serde_json::to_string(&inspection)?)
        } else {
            crate::print(inspection)
        }
    }
}
