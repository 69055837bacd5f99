//! Cuts text into rows and cells.
//!
//! A plain line is only marked at its delimiters, which is what makes large files quick. Any other
//! record, with a quote or a line break inside a cell, goes through the CSV reader.

use std::ops::Range;

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use crate::{
    Problem,
    grid::{Block, Grid},
    threads::Threads,
};

/// The bytes that a thread takes at a time: enough for their index to fill huge pages.
const CHUNK: usize = 8 << 20;

/// The rows down to the first problem, and that problem with its line.
pub fn rows(text: &str, mark: u8, threads: Threads) -> (Grid<'_>, Option<(usize, Problem)>) {
    let line_after = |at: usize| memchr::memchr(b'\n', text.as_bytes().get(at..)?).map(|end| at + end + 1);
    let mut cuts: Vec<usize> = std::iter::successors(Some(0), |&at| line_after(at + CHUNK)).collect();
    cuts.push(text.len());
    let chunks = threads.map(cuts.windows(2), |cut| Chunk::read(text, mark, cut[0]..cut[1]));

    let (mut grid, mut at, mut lines) = (Grid::default(), 0, 0);
    for (mut chunk, cut) in chunks.into_iter().zip(cuts.windows(2)) {
        // The cut fell inside a quoted cell, which the chunk above has read to its end.
        if at != cut[0] {
            chunk = Chunk::read(text, mark, at..cut[1]);
        }
        chunk.block.lines_above = lines;
        grid.blocks.push(chunk.block);
        (at, lines) = (chunk.at, lines + chunk.lines);
        if let Some(problem) = chunk.problem {
            return (grid, Some((lines + 1, problem)));
        }
    }
    (grid, None)
}

/// The records that start in a part of the text.
struct Chunk<'a> {
    text: &'a str,
    mark: u8,
    block: Block<'a>,
    at: usize,
    /// The line ends before `at`.
    lines: usize,
    problem: Option<Problem>,
}

impl<'a> Chunk<'a> {
    fn read(text: &'a str, mark: u8, part: Range<usize>) -> Self {
        let mut chunk = Self {
            text,
            mark,
            block: Block::over(text, part.len()),
            at: part.start,
            lines: 0,
            problem: None,
        };
        let mut reader = RecordReader::new(mark);
        while chunk.at < part.end && chunk.problem.is_none() {
            chunk.problem = chunk.step(&mut reader).err();
        }
        chunk
    }

    /// Passes a line end or a record.
    fn step(&mut self, reader: &mut RecordReader) -> Result<(), Problem> {
        let rest = &self.text[self.at..];
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        if length == 0 {
            self.lines += usize::from(ends_line(rest.as_bytes()));
            self.at += 1;
        } else if self.mark_plain_line(rest.as_bytes(), length) {
            self.block.end_source_row(self.lines + 1, self.at)?;
            self.at += length;
        } else {
            self.block.abandon_row();
            let length = reader.read(rest, &mut self.block)?;
            self.block.end_row(self.lines + 1)?;
            self.lines += (0..length).filter(|&at| ends_line(&rest.as_bytes()[at..])).count();
            self.at += length;
        }
        Ok(())
    }

    /// Marks the cells of the line that `rest` starts with, unless a quote does more than enclose one.
    fn mark_plain_line(&mut self, rest: &[u8], length: usize) -> bool {
        let mut quoted = false;
        for start in (0..length).step_by(64) {
            let mut stops =
                stops(&rest[start..], self.mark) & u64::MAX >> 64_usize.saturating_sub(length - start);
            while stops != 0 {
                let at = start + stops.trailing_zeros() as usize;
                stops &= stops - 1;
                if rest[at] == b'"' {
                    let outside = if quoted { rest[..length].get(at + 1) } else { rest[..at].last() };
                    if outside.is_some_and(|&byte| byte != self.mark) {
                        return false;
                    }
                    quoted = !quoted;
                } else if !quoted {
                    self.block.mark_end(at);
                }
            }
        }
        self.block.mark_end(length);
        !quoted
    }
}

/// A bit for each of the first 64 bytes that is a delimiter or a quote.
#[inline]
fn stops(bytes: &[u8], mark: u8) -> u64 {
    let is_stop = |byte: u8| (byte == mark) | (byte == b'"');
    let Some(bytes) = bytes.first_chunk::<64>() else {
        return bytes.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(is_stop(byte)));
    };
    // The comparisons compile to vector code, and each product gathers eight flags into its top byte.
    let flags: [u8; 64] = std::array::from_fn(|at| u8::from(is_stop(bytes[at])));
    let gather = |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, flags| bits << 8 | gather(flags))
}

fn ends_line(rest: &[u8]) -> bool {
    match rest {
        // Python's csv module ends lines with CR CR LF on Windows, unless told not to.
        [b'\r', b'\n', ..] | [b'\r', b'\r', b'\n', ..] => false,
        _ => matches!(rest, [b'\n' | b'\r', ..]),
    }
}

/// The CSV reader, with room for a record.
struct RecordReader {
    reader: Reader,
    cells: Vec<u8>,
    ends: Vec<usize>,
}

impl RecordReader {
    fn new(mark: u8) -> Self {
        let mut reader = ReaderBuilder::new().delimiter(mark).build();
        // An empty line first, so that it does not take the start of a record for a byte-order mark.
        reader.read_record(b"\n", &mut [0], &mut [0]);
        Self { reader, cells: vec![0; 256], ends: vec![0; 16] }
    }

    /// Pushes the cells of the record that the text starts with, and returns the record's length.
    fn read(&mut self, text: &str, block: &mut Block) -> Result<usize, Problem> {
        let (mut at, mut length, mut count) = (0, 0, 0);
        loop {
            let (result, read, written, ended) = self.reader.read_record(
                &text.as_bytes()[at..],
                &mut self.cells[length..],
                &mut self.ends[count..],
            );
            (at, length, count) = (at + read, length + written, count + ended);
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => self.cells.resize(2 * self.cells.len(), 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                ReadRecordResult::Record | ReadRecordResult::End => break,
            }
        }
        let joined = str::from_utf8(&self.cells[..length]).expect("only ASCII was taken out");
        for (&start, &end) in [0].iter().chain(&self.ends).zip(&self.ends[..count]) {
            let cell = &joined[start..end];
            if cell.contains(['\n', '\r']) && !is_enclosed(cell.trim_end_matches(' '), &text[..at]) {
                return Err(Problem::UnclosedQuote);
            }
            block.push_text(cell);
        }
        Ok(at)
    }
}

/// The CSV reader forgives a stray quote, and would let it swallow the rows below.
fn is_enclosed(cell: &str, record: &str) -> bool {
    let opened = format!("\"{}", cell.replace('"', "\"\""));
    record.split_once(&opened).is_some_and(|(_, after)| after.trim_start_matches(' ').starts_with('"'))
}
