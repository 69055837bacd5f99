//! Gives each column its part, from what it holds and what the options say.

use ndarray::Array2;

use super::{
    doubts,
    ids::{self, Variety, Verdict},
    layout::Layout,
    survey::Tally,
};
use crate::{
    Error, IdChoice, Problem, ReadOptions, Reading, Remark,
    select::{Choices, Wish},
    table::{distinct_names, unnamed},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Id,
    Feature,
    Text,
    Empty,
    Unused,
}

/// The name and the role of each of a layout's columns.
pub struct Roles {
    pub names: Vec<String>,
    roles: Vec<Role>,
    /// Whether the rows get numbers in place of the IDs that the first column failed to be.
    pub numbered: bool,
}

impl Roles {
    pub fn assign(
        layout: &Layout,
        values: &Array2<f64>,
        tallies: &[Tally],
        options: &ReadOptions,
        reading: &mut Reading,
    ) -> Result<Self, Error> {
        let names = distinct_names(layout.columns.iter().enumerate().map(|(at, &column)| {
            let header = layout.headers.as_ref().map(|headers| &headers[at]);
            header.filter(|header| !header.is_empty()).cloned().unwrap_or_else(|| unnamed(column))
        }));
        let positions: Vec<usize> = layout.columns.iter().map(|column| column + 1).collect();
        let choices = Choices { names: &names, positions: &positions, named: layout.headers.is_some() };
        let wishes = choices.wishes(options).map_err(|problem| reading.error(problem))?;
        [reading.shown, reading.classes] = choices.singled_out_names(options);
        let numeric: Vec<bool> =
            tallies.iter().enumerate().map(|(at, tally)| tally.is_numeric(layout, at)).collect();
        let mut roles: Vec<Role> =
            (0..names.len()).map(|at| role(wishes[at], numeric[at], &tallies[at])).collect();

        let first = tallies.iter().position(|tally| !tally.is_empty());
        let id = match (&options.id, first) {
            (IdChoice::Named(name), _) => Some(choices.one(name).map_err(|problem| reading.error(problem))?),
            (IdChoice::Auto, Some(at))
                if !matches!(wishes[at], Wish::Feature | Wish::Excluded)
                    && reading.classes.as_ref() != Some(&names[at]) =>
            {
                match (ids::judge(layout, at, &tallies[at], numeric[at], values.column(at)), wishes[at]) {
                    (Verdict::Ids, _) | (Verdict::Count, Wish::Open | Wish::Unlisted) => Some(at),
                    (Verdict::Ambiguous, Wish::Open) => {
                        return Err(reading.error(Problem::AmbiguousId(names[at].clone())));
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        let mut numbered = false;
        if let Some(at) = id {
            let variety = Variety::of(layout, at);
            numbered = options.id == IdChoice::Auto && variety.mostly_repeats(layout);
            if numbered {
                roles[at] = Role::Text;
                reading.remarks.push(Remark::FirstColumnIsLabel(names[at].clone()));
            } else {
                roles[at] = Role::Id;
                ids::check(layout, at, &variety, reading)?;
            }
        }

        let those = |role: Role, test: &dyn Fn(usize) -> bool| {
            let chosen = (0..names.len()).filter(|&at| roles[at] == role && test(at));
            chosen.map(|at| names[at].clone()).collect()
        };
        let is_category =
            |at: usize| wishes[at] != Wish::Feature && doubts::is_category(layout, at, &names[at]);
        let hides_numbers = |at: usize| {
            matches!(wishes[at], Wish::Open | Wish::InRange)
                && !numeric[at]
                && doubts::hides_numbers(layout, at, &tallies[at])
        };
        reading.remark_on(those(Role::Empty, &|_| true), Remark::EmptyColumns);
        reading.remark_on(those(Role::Feature, &is_category), Remark::DoubtfulFeatures);
        reading.remark_on(those(Role::Text, &hides_numbers), Remark::NumbersAmongText);
        Ok(Self { names, roles, numbered })
    }

    /// The columns that have this role.
    pub fn with(&self, role: Role) -> Vec<usize> {
        (0..self.roles.len()).filter(|&column| self.roles[column] == role).collect()
    }
}

fn role(wish: Wish, numeric: bool, tally: &Tally) -> Role {
    match wish {
        Wish::Excluded => Role::Unused,
        Wish::Label => Role::Text,
        Wish::Feature => Role::Feature,
        Wish::Unlisted if numeric || tally.is_empty() => Role::Unused,
        _ if tally.is_empty() => Role::Empty,
        _ if numeric => Role::Feature,
        _ => Role::Text,
    }
}
