//! Finds the row of column names, and where the data start.

use std::{cmp::Reverse, collections::HashSet};

use super::{shape::Shape, vocabulary};
use crate::{Error, Problem, Reading, Spot, grid::Row, number::Token};

/// The top of a table, as positions among the file's rows.
pub struct Top {
    pub header: Option<usize>,
    /// A row just above the header, whose cells span several columns or both rows.
    pub groups: Option<usize>,
    pub data: usize,
}

impl Top {
    /// The top that `--header-row` asks for.
    pub fn given(rows: &[Row], shape: &Shape, line: usize, reading: &Reading) -> Result<Self, Error> {
        if line == 0 {
            let data = rows.iter().position(|row| row.filled().nth(1).is_some()).unwrap_or(0);
            return Ok(Self { header: None, groups: None, data });
        }
        let header = rows.iter().position(|row| row.line == line);
        let header = header.ok_or_else(|| Problem::EmptyHeader.at(reading.at(Spot::Row(line))))?;
        Ok(Self { header: Some(header), groups: None, data: after_subheadings(rows, shape, header) })
    }

    pub fn find(rows: &[Row], shape: &Shape, reading: &Reading) -> Result<Self, Error> {
        let start = after_details(rows, shape);
        let with_numbers = |row: &Row| shape.census(*row).numbers > 0;
        let first = (rows[start..].iter().position(|&row| shape.is_data(row)))
            .or_else(|| rows[start..].iter().rposition(with_numbers))
            .map_or(rows.len() - 1, |at| start + at);
        let block = heading_block(rows, shape, start..first);
        let named = block.clone().min_by_key(|&at| Reverse(merit(rows[at], shape)));
        let covers = |at: usize| shape.numeric.iter().all(|&column| !rows[at].cell(column).is_empty());
        let fail = |problem: Problem, at: usize| Err(problem.at(reading.at(Spot::Row(rows[at].line))));

        if !named.is_some_and(covers) {
            match (numeric_header(&rows[first..], shape), named) {
                (Some(true), _) if block.len() > 1 && block.end == first => {
                    let (top, last) = (rows[block.start].line, rows[first].line);
                    return fail(Problem::SpreadHeader { first: top, last }, block.start);
                }
                (Some(true), _) => {
                    let groups = named.filter(|at| at + 1 == first);
                    return Ok(Self {
                        header: Some(first),
                        groups,
                        data: after_subheadings(rows, shape, first),
                    });
                }
                (None, None) => return fail(Problem::AmbiguousHeader { row: rows[first].line }, first),
                _ => {}
            }
        }
        let Some(header) = named else {
            // Without a header to mark the start, rows with gaps are data if they are as long as the rest.
            let is_sample = |row: &&Row| row.len() >= shape.length && with_numbers(row);
            return Ok(Self {
                header: None,
                groups: None,
                data: first - rows[..first].iter().rev().take_while(is_sample).count(),
            });
        };
        if shape.census(rows[header]).numbers > 0 && !is_mostly_names(rows[header], shape) {
            return fail(Problem::AmbiguousHeader { row: rows[header].line }, header);
        }
        let groups = (header > block.start).then(|| header - 1);
        Ok(Self { header: Some(header), groups, data: after_subheadings(rows, shape, header) })
    }
}

/// Skips export details such as `Rows, 150`, which end at a heading wider than any of them.
fn after_details(rows: &[Row], shape: &Shape) -> usize {
    let mut widest = 0;
    let mut start = 0;
    for (at, &row) in rows.iter().enumerate().take(200.min(rows.len() - 1)) {
        let filled = row.filled().count();
        let set_apart = at > 0 && rows[at - 1].line + 1 < row.line && 2 * at < rows.len();
        let outgrows = widest < shape.filled && filled > widest || widest == 2 && set_apart;
        let after_numbers = || rows[start..at].iter().any(|&above| shape.is_data(above));
        if outgrows && shape.is_heading(row) && after_numbers() {
            start = at;
        }
        widest = widest.max(filled);
        if widest > 2 && widest >= shape.filled {
            break;
        }
    }
    start
}

/// The run of adjacent heading rows that holds the fullest, the lower run winning a tie.
fn heading_block(rows: &[Row], shape: &Shape, above: std::ops::Range<usize>) -> std::ops::Range<usize> {
    let is_heading = |at: usize| above.contains(&at) && shape.is_heading(rows[at]);
    let joined = |at: usize| is_heading(at - 1) && is_heading(at) && rows[at - 1].line + 1 == rows[at].line;
    let fullest = above.clone().filter(|&at| is_heading(at)).max_by_key(|&at| merit(rows[at], shape));
    let Some(fullest) = fullest else { return 0..0 };
    let start = (1..=fullest).rev().find(|&at| !joined(at)).unwrap_or(0);
    start..(fullest + 1..above.end).find(|&at| !joined(at)).unwrap_or(above.end)
}

/// How well a row would name the columns.
fn merit(row: Row, shape: &Shape) -> impl Ord {
    let names = || shape.numeric.iter().map(move |&column| row.cell(column)).filter(|name| !name.is_empty());
    let is_detail = row.lead().1.ends_with([':', '：']) || row.reach() > shape.length.max(shape.filled) + 1;
    (!is_units(row, shape), names().count(), !is_detail, names().collect::<HashSet<_>>().len())
}

fn is_units(row: Row, shape: &Shape) -> bool {
    let cells = || shape.numeric.iter().map(|&column| row.cell(column)).filter(|cell| !cell.is_empty());
    2 * cells().filter(|cell| vocabulary::is_unit(cell)).count() > cells().count()
}

/// Whether a heading that has numbers in it is more than a sample with a typing error.
fn is_mostly_names(row: Row, shape: &Shape) -> bool {
    let census = shape.census(row);
    census.words > 1
        || vocabulary::heads_ids(row.lead().1)
        || numbers(row, shape).into_iter().all(vocabulary::is_year)
}

/// Skips the rows of units or of second names below a header.
fn after_subheadings(rows: &[Row], shape: &Shape, header: usize) -> usize {
    let is_subheading = |row: &&Row| {
        let census = shape.census(**row);
        let names = shape.numeric.iter().map(|&column| row.cell(column)).collect::<HashSet<_>>();
        let unlabelled = row.lead().0 > shape.first;
        let second_names = census.words > 1 && names.len() == shape.numeric.len();
        census.numbers == 0 && census.words > 0 && (unlabelled || second_names || is_units(**row, shape))
    };
    header + 1 + rows[header + 1..].iter().take(2).take_while(is_subheading).count()
}

fn numbers(row: Row, shape: &Shape) -> Vec<f64> {
    shape.numeric.iter().filter_map(|&column| row.token(column).likely()).collect()
}

/// Whether the first of these rows, though it holds numbers, is a header: years, wavelengths, or the
/// 0, 1, 2, … of pandas. `None` if it could as well be a sample.
fn numeric_header(rows: &[Row], shape: &Shape) -> Option<bool> {
    let (row, below) = (rows[0], &rows[1..rows.len().min(20)]);
    if below.is_empty() {
        return Some(false);
    }
    let own = numbers(row, shape);
    // A pattern sets the row apart only if the rows below lack it.
    let stands_out = |pattern: &dyn Fn(&[f64]) -> bool| {
        let others = below.iter().filter(|&&other| pattern(&numbers(other, shape)[..])).count();
        pattern(&own) && 2 * others < below.len()
    };
    let years = stands_out(&|values| values.len() > 1 && values.iter().copied().all(vocabulary::is_year));
    let ordered = |values: &[f64]| values.is_sorted_by(|a, b| a < b) || values.is_sorted_by(|a, b| a > b);
    let stepped = stands_out(&|values| {
        values.len() > 2
            && ordered(values)
            && values.windows(3).all(|v| (v[0] + v[2] - 2.0 * v[1]).abs() < 1e-9)
    });
    let scale = stepped && own.len() > 3 || stands_out(&|values| values.len() > 9 && ordered(values));
    let counts = own.len() > 1 && (0..).zip(&own).all(|(count, &value)| value == f64::from(count));
    let fractions_below =
        below.iter().any(|&other| numbers(other, shape).iter().any(|value| value.fract() != 0.0));

    let corner = row.cell(shape.first);
    let labelled = row.token(shape.first) == Token::Word;
    let numbered = shape.numeric.contains(&shape.first);
    let id_corner = match corner {
        "" => row.filled().count() + 1 >= shape.filled && (!numbered || own.len() == 1 || ordered(&own)),
        _ => labelled && vocabulary::heads_ids(corner) && !vocabulary::heads_ids(below[0].cell(shape.first)),
    };
    if years || id_corner && ordered(&own) || labelled && scale || counts && (stepped || fractions_below) {
        Some(true)
    } else if scale || id_corner || shape.census(row).words > 0 {
        None
    } else {
        Some(false)
    }
}
