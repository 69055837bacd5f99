//! Searching sparse rows. The columns that two rows share bound their key, and few pairs need more.

use fearless_simd::Simd;

use super::form::{Form, specialized};
use super::scan::Scan;
use crate::data::Sparse;
use crate::lists::{Link, Lists};

pub(super) struct Index<'a> {
    points: &'a Lists,
    form: Form,
    /// For each column, the points that have it.
    holders: Lists,
    totals: Vec<Totals>,
}

#[derive(Clone, Copy)]
struct Totals {
    /// The sum of [`size`] over a row's entries.
    size: f64,
    /// The sum of its values; for the other forms, the number of them.
    extra: f64,
}

/// What an entry adds to a key, or to a lower bound on it, if the other row has a 0 there.
#[inline(always)]
fn size(form: Form, x: f64) -> f64 {
    match form {
        Form::Absolute | Form::BrayCurtis => x.abs(),
        Form::Unequal | Form::Canberra => 1.0,
        _ => x * x,
    }
}

/// By how much less two entries add if they are in the same column.
#[inline(always)]
fn saving(form: Form, x: f64, y: f64) -> f64 {
    match form {
        Form::Unequal | Form::Canberra => 2.0,
        Form::Absolute | Form::BrayCurtis => x.abs() + y.abs() - (x - y).abs(),
        _ => 2.0 * x * y,
    }
}

impl Totals {
    fn of(row: &[Link], form: Form) -> Totals {
        let values = || row.iter().map(|entry| entry.length);
        let extra = if let Form::Centred(_) = form { values().sum() } else { row.len() as f64 };
        Totals { size: values().map(|x| size(form, x)).sum(), extra }
    }
}

impl<'a> Index<'a> {
    pub fn new(points: &'a Sparse, form: Form) -> Self {
        let entries = points.lists.pairs().map(|(point, entry)| (entry.to, Link { to: point, ..entry }));
        let totals = (0..points.lists.len()).map(|point| Totals::of(points.lists.of(point), form)).collect();
        Index { points: &points.lists, form, holders: Lists::grouped(points.columns, entries), totals }
    }

    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, row: &[Link], bounds: &mut Vec<f64>, scan: &mut Scan) {
        bounds.clear();
        bounds.resize(self.totals.len(), 0.0);
        specialized!(self.form, form => self.bound(form, row, bounds));
        // Measuring the likeliest points first leaves few others to measure.
        for (point, &least) in bounds.iter().enumerate() {
            scan.offer(simd, point, least);
        }
        let (likely, mut aligned) = (scan.restart(), [Vec::new(), Vec::new()]);
        for (above, up_to) in [(f64::NEG_INFINITY, likely), (likely, f64::INFINITY)] {
            for (point, &least) in bounds.iter().enumerate() {
                if least <= scan.bound.min(up_to) && least > above {
                    align(row, self.points.of(point), &mut aligned);
                    scan.offer(simd, point, self.form.between(simd, &aligned[0], &aligned[1]));
                }
            }
        }
    }

    /// The least key that each point can have.
    #[inline(always)]
    fn bound(&self, form: Form, row: &[Link], bounds: &mut [f64]) {
        for entry in row {
            for holder in self.holders.of(entry.to as usize) {
                bounds[holder.to as usize] += saving(form, entry.length, holder.length);
            }
        }
        let own = Totals::of(row, form);
        for (bound, other) in bounds.iter_mut().zip(&self.totals) {
            let apart = own.size + other.size;
            let sum = (apart * (1.0 - 1e-9) - *bound).max(0.0);
            *bound = match form {
                Form::BrayCurtis => sum / apart.max(f64::MIN_POSITIVE),
                Form::Centred(columns) => sum - (own.extra - other.extra).powi(2) / columns,
                Form::Power(..2.0) => sum.sqrt(),
                Form::Largest | Form::Power(_) => (sum / (own.extra + other.extra).max(1.0)).sqrt(),
                _ => sum,
            };
        }
    }
}

/// The values of both rows in the columns that either has.
pub(super) fn align(a: &[Link], b: &[Link], [x, y]: &mut [Vec<f64>; 2]) {
    x.clear();
    y.clear();
    let (mut i, mut j) = (0, 0);
    while i < a.len() && j < b.len() {
        let (in_a, in_b) = (a[i].to <= b[j].to, b[j].to <= a[i].to);
        x.push(a[i].length * f64::from(in_a));
        y.push(b[j].length * f64::from(in_b));
        (i, j) = (i + usize::from(in_a), j + usize::from(in_b));
    }
    x.extend(a[i..].iter().map(|entry| entry.length));
    y.extend(b[j..].iter().map(|entry| entry.length));
    let length = x.len().max(y.len());
    x.resize(length, 0.0);
    y.resize(length, 0.0);
}
