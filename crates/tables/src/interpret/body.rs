//! Tells the samples from the totals, notes and footers among and below them.

use super::{shape::Shape, vocabulary};
use crate::{
    Container, Delimiter, Error, Problem, Reading, Remark, Spot, grid::Row, number::Token, threads::Threads,
};

/// The samples among the rows below the header. The lines of notes are added to `notes`.
pub fn samples<'a>(
    mut rows: Vec<Row<'a>>,
    header: Option<Row>,
    shape: &Shape,
    notes: &mut Vec<usize>,
    threads: Threads,
    reading: &mut Reading,
) -> Result<Vec<Row<'a>>, Error> {
    let body = Body { rows: &rows, shape, delimited: matches!(reading.container, Container::Text { .. }) };
    let end = body.end();
    let header: Vec<_> = header.iter().flat_map(|header| header.filled()).collect();
    let parts = threads.each(rows.len(), |at| body.part(at, end, &header));
    let mut totals = Vec::new();
    for (at, (part, row)) in parts.iter().zip(&rows).enumerate() {
        match part {
            Part::Sample => {}
            Part::Total => totals.extend(body.total(at, at + 1 >= end).map(|label| (row.line, label.into()))),
            Part::Note => notes.push(row.line),
            Part::Section => {
                return Err(Problem::Sections(row.lead().1.into()).at(reading.at(Spot::Row(row.line))));
            }
        }
    }
    reading.remark_on(totals, Remark::TotalsLeftOut);
    let mut parts = parts.into_iter();
    rows.retain(|_| parts.next() == Some(Part::Sample));
    Ok(rows)
}

#[derive(Default, PartialEq)]
enum Part {
    #[default]
    Sample,
    Total,
    Note,
    Section,
}

/// Refuses a row whose cells have slipped into other columns, which only text allows.
pub fn check_lengths(samples: &[Row], columns: usize, reading: &Reading) -> Result<(), Error> {
    let Container::Text { delimiter, .. } = reading.container else { return Ok(()) };
    // Between runs of spaces a gap leaves no trace, so a short row could be short anywhere.
    let slipped = |row: &&Row| {
        row.len() > columns && row.reach() > columns
            || delimiter == Delimiter::Spaces && row.reach() < columns
    };
    match samples.iter().find(slipped) {
        Some(row) => Err(Problem::Ragged { cells: row.reach(), columns }.at(reading.at(Spot::Row(row.line)))),
        None => Ok(()),
    }
}

struct Body<'a, 'r> {
    rows: &'r [Row<'a>],
    shape: &'r Shape,
    delimited: bool,
}

impl<'a> Body<'a, '_> {
    fn part(&self, at: usize, end: usize, header: &[(usize, &str)]) -> Part {
        let row = self.rows[at];
        let has_number = self.shape.numeric.iter().any(|&column| row.token(column).is_number());
        let repeats_header =
            || !header.is_empty() && header.iter().all(|&(column, name)| row.cell(column) == name);
        if has_number && self.total(at, at + 1 >= end).is_some() {
            Part::Total
        } else if at >= end
            || !has_number && self.is_comment(at)
            || repeats_header() && !self.shape.is_data(row)
        {
            Part::Note
        } else if !has_number && self.starts_section(at) {
            Part::Section
        } else {
            Part::Sample
        }
    }

    fn follows_gap(&self, at: usize) -> bool {
        at > 0 && self.rows[at - 1].line + 1 < self.rows[at].line
    }

    /// Where the footer starts.
    fn end(&self) -> usize {
        let is_sample = |at: usize| {
            let row = self.rows[at];
            let census = self.shape.census(row);
            let detail = row.filled().count() < self.shape.filled && vocabulary::is_note(row.lead().1);
            let prose = self.delimited && census.words > census.numbers && row.len() != self.shape.length;
            census.numbers > 0 && !detail && !prose && self.total(at, true).is_none()
        };
        let after_numbers = (0..self.rows.len()).rfind(|&at| is_sample(at)).map_or(0, |at| at + 1);
        // Rows without numbers that follow straight on are samples whose cells are missing.
        let is_footer = |&at: &usize| {
            let row = self.rows[at];
            let (column, lead) = row.lead();
            let lone = row.filled().nth(1).is_none();
            let misplaced = lone && row.token(column) == Token::Word && self.shape.numeric.contains(&column);
            self.follows_gap(at)
                || self.total(at, true).is_some()
                || vocabulary::is_note(lead)
                || self.delimited && row.len() < self.shape.length
                || self.shape.filled > 1 && (misplaced || lone && column != self.shape.first)
        };
        (after_numbers..self.rows.len()).find(is_footer).unwrap_or(self.rows.len())
    }

    /// The label of a row of totals. At the foot, averages count too, and a serial number may come first.
    fn total(&self, at: usize, at_foot: bool) -> Option<&'a str> {
        let row = self.rows[at];
        let (column, lead) = row.lead();
        if !at_foot {
            return vocabulary::is_total(lead).then_some(lead);
        }
        let label = if row.token(column) == Token::Word { lead } else { row.cell(column + 1) };
        // A last sample whose group is "average" is a sample.
        (vocabulary::is_total(label) || vocabulary::is_average(lead) && self.occurs_once(column, lead))
            .then_some(label)
    }

    fn occurs_once(&self, column: usize, cell: &str) -> bool {
        self.rows.iter().filter(|row| row.cell(column) == cell).nth(1).is_none()
    }

    fn is_comment(&self, at: usize) -> bool {
        let (row, lead) = (self.rows[at], self.rows[at].lead().1);
        let is_rule =
            row.filled().all(|(_, cell)| cell.len() > 2 && cell.chars().all(|c| "-=:+ ".contains(c)));
        is_rule
            || lead.starts_with('#')
                && row.token(row.lead().0) == Token::Word
                && row.len() != self.shape.length
    }

    /// Whether a row is a subtitle, or the header of a second table.
    fn starts_section(&self, at: usize) -> bool {
        let row = self.rows[at];
        if self.shape.filled == 1 {
            return false;
        }
        let lone = row.filled().nth(1).is_none() && row.token(row.lead().0) == Token::Word;
        let out_of_line = row.lead().0 != self.shape.first || self.delimited && row.len() < self.shape.length;
        lone && (out_of_line || self.follows_gap(at)) || self.follows_gap(at) && self.shape.is_heading(row)
    }
}
