//! Colouring samples by a column, and the key to it. The palettes stay apart under colour blindness.

use std::collections::HashMap;

use geodesica_tables::Table;

use super::canvas::{Anchor, Canvas, Color, INK, Mark, Point, TEXT};
use super::fonts::{fitted, width};
use super::frame::Span;
use crate::findings::Findings;
use crate::words::Lang;

/// Okabe and Ito's colours, less the yellow that is lost on white, and then two of Tol's.
pub const PALETTE: [Color; 9] = [
    Color([0x00, 0x72, 0xb2]),
    Color([0xd5, 0x5e, 0x00]),
    Color([0x00, 0x9e, 0x73]),
    Color([0xcc, 0x79, 0xa7]),
    Color([0xe6, 0x9f, 0x00]),
    Color([0x56, 0xb4, 0xe9]),
    Color([0x00, 0x00, 0x00]),
    Color([0x88, 0x22, 0x55]),
    Color([0x99, 0x99, 0x33]),
];
const GREY: Color = Color([0xbb, 0xbb, 0xbb]);

/// Each colour serves as a circle and as a triangle.
const MOST_CLASSES: usize = 2 * PALETTE.len();

const LINE: f64 = 11.0;

/// A mark for each of the model's rows.
pub struct Coloring {
    pub marks: Vec<Mark>,
    title: String,
    key: Key,
}

enum Key {
    None,
    Classes(Vec<(String, Mark)>),
    Bar(Span),
}

fn shade(share: f64) -> Color {
    // The last of viridis is too pale for small marks.
    if share.is_nan() { GREY } else { Color(colorous::VIRIDIS.eval_continuous(0.96 * share).as_array()) }
}

impl Coloring {
    pub fn plain(rows: usize) -> Coloring {
        Coloring { marks: vec![PALETTE[0].into(); rows], title: String::new(), key: Key::None }
    }

    /// By the column that the reading was asked to show, or else by its classes.
    pub fn asked(findings: &Findings) -> Option<Coloring> {
        Coloring::of_table(findings.table, &findings.rows, &findings.embedded, findings.lang)
    }

    /// The same for `rows` of a table. Only those at the places `drawn` count towards the key.
    pub fn of_table(table: &Table, rows: &[usize], drawn: &[usize], lang: Lang) -> Option<Coloring> {
        let name = table.reading.shown.as_ref().or(table.reading.classes.as_ref())?;
        Some(Coloring::of_cells(name, &table.column(name)?, rows, drawn, lang))
    }

    fn of_cells(
        name: &str,
        cells: &[(String, Option<f64>)],
        rows: &[usize],
        drawn: &[usize],
        lang: Lang,
    ) -> Coloring {
        let (cells, numbers): (Vec<&str>, Vec<f64>) =
            rows.iter().map(|&row| (cells[row].0.as_str(), cells[row].1.unwrap_or(f64::NAN))).unzip();
        let mut counts = HashMap::<&str, (usize, usize)>::new();
        drawn.iter().for_each(|&row| counts.entry(cells[row]).or_insert((0, row)).0 += 1);
        let is_numeric = counts.values().filter(|class| numbers[class.1].is_nan()).count() <= 1;
        if is_numeric
            && (counts.len() > 12 || counts.values().any(|class| numbers[class.1].fract().abs() > 0.0))
        {
            return Coloring::by_values(name, &numbers);
        }

        let mut classes: Vec<_> = counts.iter().filter(|(cell, _)| !cell.is_empty()).collect();
        classes.sort_by_key(|&(cell, &(count, _))| (std::cmp::Reverse(count), cell));
        classes.truncate(MOST_CLASSES);
        classes.sort_by(|a, b| numbers[a.1.1].total_cmp(&numbers[b.1.1]).then(a.0.cmp(b.0)));
        let mark = |index: usize| Mark {
            color: PALETTE[index % PALETTE.len()],
            is_triangle: index >= PALETTE.len(),
        };
        let mut key: Vec<(String, Mark)> =
            classes.iter().enumerate().map(|(index, class)| (class.0.to_string(), mark(index))).collect();
        let marks = cells
            .iter()
            .map(|cell| key.iter().find(|class| class.0 == *cell).map_or(GREY.into(), |class| class.1))
            .collect();
        if key.len() < counts.len() {
            key.push((lang.pick("other or blank", "其他或空白").into(), GREY.into()));
        }
        Coloring { marks, title: name.into(), key: Key::Classes(key) }
    }

    pub fn by_values(title: &str, values: &[f64]) -> Coloring {
        let span = Span::of(values.iter().copied());
        let marks = values.iter().map(|&value| shade(span.share(value)).into()).collect();
        Coloring { marks, title: title.into(), key: Key::Bar(span) }
    }

    /// Draws the key down from `corner`, beside a frame that is `height` tall. Returns its bottom right corner.
    pub fn draw_key(&self, canvas: &mut Canvas, [left, top]: Point, height: f64) -> Point {
        const WIDEST: f64 = 90.0;
        match &self.key {
            Key::None => [left, top],
            Key::Classes(classes) => {
                let title = fitted(&self.title, TEXT, WIDEST);
                canvas.text([left, top + 4.0], &title, TEXT, Anchor::Start);
                let mut end = [left + width(&title, TEXT), top + 4.0];
                for (name, mark) in classes {
                    let name = fitted(name, 7.0, WIDEST);
                    end = [end[0].max(left + 10.0 + width(&name, 7.0)), end[1] + LINE];
                    canvas.marks([([left + 3.0, end[1]], *mark)], 2.6, 1.0);
                    canvas.text([left + 10.0, end[1]], &name, 7.0, Anchor::Start);
                }
                [end[0] + 6.0, end[1] + LINE]
            }
            Key::Bar(span) => {
                const STEPS: usize = 100;
                let slice = height / STEPS as f64;
                for step in 0..STEPS {
                    // Each overlaps the next, or a seam would show between them.
                    let size = [8.0, slice * if step + 1 < STEPS { 2.0 } else { 1.0 }];
                    canvas.rect(
                        [left, top + step as f64 * slice],
                        size,
                        shade(1.0 - step as f64 / (STEPS - 1) as f64),
                    );
                }
                let mut right = left + 12.0;
                for (value, label) in span.ticks(height / 26.0, 0.0) {
                    let y = top + height * (1.0 - span.share(value));
                    canvas.lines(&[[[left + 8.0, y], [left + 10.5, y]]], INK, 0.6);
                    canvas.text([left + 12.0, y], &label, 7.0, Anchor::Start);
                    right = right.max(left + 12.0 + width(&label, 7.0));
                }
                canvas.text(
                    [right + 8.0, top + height / 2.0],
                    &fitted(&self.title, TEXT, height),
                    TEXT,
                    Anchor::Upright,
                );
                [right + 18.0, top + height]
            }
        }
    }
}

/// The same colours for a screen, each as `0xRRGGBB`. Bit 24 asks for the second shape.
#[derive(serde::Serialize)]
pub struct Shades {
    cells: Vec<String>,
    colors: Vec<u32>,
    classes: Vec<(String, u32)>,
    range: Option<[f64; 2]>,
    ramp: [u32; 9],
}

impl Shades {
    /// For every row of `table`, by the column `name` if it has one.
    pub fn of(table: &Table, name: &str, lang: Lang) -> Option<Shades> {
        let (cells, all) = (table.column(name)?, Vec::from_iter(0..table.values.nrows()));
        let Coloring { marks, key, .. } = Coloring::of_cells(name, &cells, &all, &all, lang);
        let number =
            |Mark { color: Color([r, g, b]), is_triangle }| u32::from_be_bytes([is_triangle.into(), r, g, b]);
        Some(Shades {
            cells: cells.into_iter().map(|cell| cell.0).collect(),
            colors: marks.into_iter().map(number).collect(),
            range: if let Key::Bar(span) = key { Some([span.low, span.high]) } else { None },
            classes: if let Key::Classes(all) = key {
                all.into_iter().map(|(name, mark)| (name, number(mark))).collect()
            } else {
                Vec::new()
            },
            ramp: std::array::from_fn(|step| number(shade(step as f64 / 8.0).into())),
        })
    }
}
