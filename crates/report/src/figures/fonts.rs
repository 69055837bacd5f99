//! Fonts, and from SVG to PNG. One font is built in, since a fresh machine may have none.

use std::collections::BTreeSet;
use std::sync::Arc;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

/// For programs that open the SVG. The first is the one that is built in.
pub const FAMILIES: &str =
    "DejaVu Sans, Verdana, Arial, Noto Sans CJK SC, Microsoft YaHei, PingFang SC, sans-serif";

const DPI: f32 = 300.0;

fn built_in() -> FontRef<'static> {
    FontRef::new(dejavu::sans::regular()).expect("a sound font")
}

/// The width of `text`. What the built-in font lacks is taken to be square, as Chinese is.
pub fn width(text: &str, size: f64) -> f64 {
    let font = built_in();
    let (glyphs, metrics) = (font.charmap(), font.glyph_metrics(Size::new(1.0), LocationRef::default()));
    let advance =
        |letter: char| glyphs.map(letter).and_then(|glyph| metrics.advance_width(glyph)).unwrap_or(1.0);
    size * f64::from(text.chars().map(advance).sum::<f32>())
}

/// `text`, cut short if it is wider than `most`.
pub fn fitted(text: &str, size: f64, most: f64) -> String {
    let mut shown: String = text.chars().take(200).collect();
    if width(&shown, size) > most {
        while width(&shown, size) + size > most && shown.pop().is_some() {}
        shown.push('…');
    }
    shown
}

/// The fonts that some text needs.
pub struct Fonts {
    resolver: FontdbResolver,
    /// The characters that no installed font has.
    pub missing: BTreeSet<char>,
}

impl Fonts {
    pub fn for_letters(letters: impl Iterator<Item = char>) -> Fonts {
        let own = built_in().charmap();
        let mut missing: BTreeSet<char> =
            letters.filter(|&c| !c.is_control() && own.map(c).is_none()).collect();
        let mut chosen = Database::new();
        chosen.load_font_source(Source::Binary(Arc::new(dejavu::sans::regular())));
        if !missing.is_empty() {
            let mut installed = Database::new();
            installed.load_system_fonts();
            let mut faces: Vec<_> = installed.faces().collect();
            faces.sort_by_cached_key(|face| {
                let rank =
                    FAMILIES.split(", ").position(|name| face.families.iter().any(|family| family.0 == name));
                (
                    face.style != Default::default(),
                    face.weight.0.abs_diff(400),
                    rank.unwrap_or(usize::MAX),
                    &face.post_script_name,
                )
            });
            for face in faces {
                let before = missing.len();
                installed.with_face_data(face.id, |data, index| {
                    FontRef::from_index(data, index)
                        .map(|font| missing.retain(|&c| font.charmap().map(c).is_none()))
                        .ok()
                });
                if missing.len() < before {
                    chosen.push_face_info(face.clone());
                }
                if missing.is_empty() {
                    break;
                }
            }
        }
        Fonts { resolver: FontdbResolver::new(|| chosen), missing }
    }

    pub fn png(&self, svg: &str) -> Vec<u8> {
        let options = Options { dpi: 72.0, ..Options::default() };
        let resolvers = Resolvers { font: &self.resolver, ..Resolvers::default() };
        let (tree, scale) = (Tree::from_str(svg, &options, &resolvers).expect("our own SVG"), DPI / 72.0);
        let size = tree.size().to_int_size().scale_by(scale).expect("a page's size");
        let mut pixels = Pixmap::new(size.width(), size.height()).expect("a page's size");
        pixels.fill(resvg::tiny_skia::Color::WHITE);
        resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());

        // Journals refuse transparency.
        let rgb: Vec<[u8; 3]> = pixels.data().as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        let (mut bytes, per_metre) = (Vec::new(), (DPI / 0.0254).round() as u32);
        let mut encoder = png::Encoder::new(&mut bytes, size.width(), size.height());
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_pixel_dims(Some(png::PixelDimensions {
            xppu: per_metre,
            yppu: per_metre,
            unit: png::Unit::Meter,
        }));
        let written =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(rgb.as_flattened()));
        written.expect("a vector takes any bytes");
        bytes
    }
}
