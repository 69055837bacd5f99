//! Parsers for the values of options.

use std::num::NonZeroUsize;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use geodesica::Choice;

/// Parses one of `choices` by its name.
pub fn one_of<T: Clone + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).map(move |name| {
        choices.iter().find(|choice| choice.0 == name).expect("clap has checked the name").1.clone()
    })
}

pub fn count(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "expected a whole number, 1 or more")
}

pub fn count_or_auto(text: &str) -> Result<Choice<usize>, &'static str> {
    let count = count(text).map(|count| count.get().into());
    if text == "auto" {
        Ok(Choice::Auto)
    } else {
        count.or(Err("expected auto, or a whole number, 1 or more"))
    }
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| *number > 0.0 && number.is_finite())
        .ok_or("expected a number above 0")
}

/// Reads a memory budget, such as `4GB`.
pub fn size(text: &str) -> Result<usize, &'static str> {
    let bytes = parse_size::parse_size(text).ok().filter(|&bytes| bytes >= 1_000_000);
    bytes
        .and_then(|bytes| bytes.try_into().ok())
        .ok_or("expected a size of at least 1MB, with its unit, such as 500MB or 4GB")
}
