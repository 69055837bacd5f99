//! Drawing in SVG. Lengths are in points, from the top left.

use std::fmt::Write;

use super::fonts;

pub const INK: Color = Color([0x22, 0x22, 0x22]);
pub const FAINT: Color = Color([0xdd, 0xdd, 0xdd]);

/// The size of ordinary text. Journals ask for 7 points or more.
pub const TEXT: f64 = 8.0;

pub type Point = [f64; 2];

#[derive(Clone, Copy, PartialEq)]
pub struct Color(pub [u8; 3]);

impl std::fmt::Display for Color {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

/// How a sample is drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct Mark {
    pub color: Color,
    pub is_triangle: bool,
}

impl From<Color> for Mark {
    fn from(color: Color) -> Mark {
        Mark { color, is_triangle: false }
    }
}

/// Where text lies from its point, which is halfway up it.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// Centred, and running upwards.
    Upright,
}

/// Text as it must be written in XML or HTML to stay text.
pub fn escaped(text: &str) -> String {
    let printable = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    printable.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

#[derive(Default)]
pub struct Canvas {
    body: String,
    /// All the text, for choosing fonts.
    pub letters: String,
}

impl Canvas {
    fn add(&mut self, markup: std::fmt::Arguments) {
        self.body.write_fmt(markup).expect("a string takes any text");
    }

    pub fn text(&mut self, [x, y]: Point, text: &str, size: f64, anchor: Anchor) {
        let (anchor, turn) = match anchor {
            Anchor::Start => ("start", 0),
            Anchor::Middle => ("middle", 0),
            Anchor::End => ("end", 0),
            Anchor::Upright => ("middle", -90),
        };
        self.letters += text;
        self.add(format_args!(
            "<text transform=\"translate({x:.2} {y:.2}) rotate({turn})\" y=\"{:.2}\" font-size=\"{size}\" \
             text-anchor=\"{anchor}\">{}</text>\n",
            0.35 * size,
            escaped(text)
        ));
    }

    pub fn rect(&mut self, [x, y]: Point, [width, height]: Point, color: Color) {
        self.add(format_args!(
            "<rect x=\"{x:.2}\" y=\"{y:.2}\" width=\"{width:.2}\" height=\"{height:.2}\" fill=\"{color}\"/>\n"
        ));
    }

    pub fn lines(&mut self, lines: &[[Point; 2]], color: Color, width: f64) {
        // A renderer's time for one path grows faster than its length.
        for lines in lines.chunks(100) {
            self.add(format_args!("<path fill=\"none\" stroke=\"{color}\" stroke-width=\"{width}\" d=\""));
            lines.iter().for_each(|[[x, y], [u, v]]| self.add(format_args!("M{x:.2} {y:.2}L{u:.2} {v:.2}")));
            self.add(format_args!("\"/>\n"));
        }
    }

    pub fn marks(&mut self, marks: impl IntoIterator<Item = (Point, Mark)>, radius: f64, opacity: f64) {
        self.add(format_args!("<g fill-opacity=\"{opacity}\">"));
        for ([x, y], Mark { color, is_triangle }) in marks {
            if is_triangle {
                let (half, height) = (1.25 * radius, 2.2 * radius);
                self.add(format_args!(
                    "<path d=\"M{x:.2} {:.2}l{half:.2} {height:.2}h-{:.2}z\" fill=\"{color}\"/>",
                    y - 0.62 * height,
                    2.0 * half
                ));
            } else {
                self.add(format_args!(
                    "<circle cx=\"{x:.2}\" cy=\"{y:.2}\" r=\"{radius:.2}\" fill=\"{color}\"/>"
                ));
            }
        }
        self.add(format_args!("</g>\n"));
    }

    pub fn into_svg(self, [width, height]: Point) -> String {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}pt\" height=\"{height:.0}pt\" \
             viewBox=\"0 0 {width:.0} {height:.0}\" font-family=\"{}\" fill=\"{INK}\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
            fonts::FAMILIES,
            self.body
        )
    }
}
