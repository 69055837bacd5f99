//! Turns the names and ranges that a user typed into columns.

use crate::{Problem, ReadOptions, place::letters};

/// What the options say about a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    /// Nothing.
    Open,
    /// It is named as a feature.
    Feature,
    /// It is in a range of features, which takes in numeric columns only.
    InRange,
    /// Other columns are the features.
    Unlisted,
    Label,
    Excluded,
}

/// The columns that can be chosen from.
pub struct Choices<'a> {
    pub names: &'a [String],
    /// Each column's place in the file, counted from 1.
    pub positions: &'a [usize],
}

impl Choices<'_> {
    pub fn wishes(&self, options: &ReadOptions) -> Result<Vec<Wish>, Problem> {
        let unsaid = if options.features.is_empty() { Wish::Open } else { Wish::Unlisted };
        let mut wishes = vec![unsaid; self.names.len()];
        let lists = [
            (&options.features, Wish::Feature),
            (&options.exclude, Wish::Excluded),
            (&options.labels, Wish::Label),
        ];
        for (entries, wish) in lists {
            for part in entries.iter().flat_map(|entry| self.parts(entry)) {
                match (self.one(part), self.range(part)) {
                    (Ok(column), _) => wishes[column] = wish,
                    (_, Some(range)) => {
                        wishes[range].fill(if wish == Wish::Feature { Wish::InRange } else { wish })
                    }
                    (Err(problem), None) => return Err(problem),
                }
            }
        }
        Ok(wishes)
    }

    /// The column with this name; failing that, with this position or these letters.
    pub fn one(&self, name: &str) -> Result<usize, Problem> {
        let name = name.trim();
        let loosely = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let loose = loosely(name);
        (self.names.iter().position(|other| other == name))
            .or_else(|| self.names.iter().position(|other| loosely(other) == loose))
            .or_else(|| self.positions.iter().position(|&at| name.parse() == Ok(at) || letters(at) == name))
            .ok_or_else(|| Problem::NoSuchColumn { name: name.into(), columns: self.names.to_vec() })
    }

    fn parts<'e>(&self, entry: &'e str) -> Vec<&'e str> {
        if self.one(entry).is_ok() {
            return vec![entry];
        }
        entry.split([',', '，']).filter(|part| !part.trim().is_empty()).collect()
    }

    fn range(&self, text: &str) -> Option<std::ops::RangeInclusive<usize>> {
        // Names may hold these marks too, so every way to cut the text is tried.
        let mut cuts = [":", "..", "-"].into_iter().flat_map(|mark| text.match_indices(mark));
        cuts.find_map(|(at, mark)| {
            let (from, to) = (self.one(&text[..at]).ok()?, self.one(&text[at + mark.len()..]).ok()?);
            Some(from.min(to)..=from.max(to))
        })
    }
}
