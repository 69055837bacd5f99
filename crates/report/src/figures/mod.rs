//! The report's figures.

mod canvas;
mod charts;
mod coloring;
mod fonts;
mod frame;
mod maps;
mod names;
mod solid;
mod trials;

pub(crate) use canvas::escaped;
use canvas::{Canvas, Point};
pub use coloring::Shades;
use geodesica::Context;
pub(crate) use trials::trials;

use crate::error::Result;
use crate::findings::Findings;
use crate::words::{approximate, say, some_of};

/// One figure, with the words that go with it.
#[derive(Clone)]
pub struct Figure {
    /// The name of its files, without their extensions.
    pub name: &'static str,
    /// A few words.
    pub title: String,
    /// What it shows, for a paper.
    pub caption: String,
    /// The drawing.
    pub svg: String,
    /// The same at 300 dpi, once [`render`] has been called.
    pub png: Vec<u8>,
    /// Its width on paper, in points.
    pub width: f64,
    letters: String,
}

impl Figure {
    fn new(name: &'static str, title: &str, caption: String, mut canvas: Canvas, size: Point) -> Figure {
        let letters = std::mem::take(&mut canvas.letters);
        Figure {
            name,
            title: title.into(),
            caption,
            svg: canvas.into_svg(size),
            png: Vec::new(),
            width: size[0],
            letters,
        }
    }
}

impl Findings<'_> {
    /// Every figure that this fit allows.
    pub fn figures(&self, context: &Context) -> Result<Vec<Figure>> {
        let all = [
            maps::embedding(self),
            Some(maps::graph(self)),
            charts::eigenvalues(self),
            charts::residual_variances(self),
            charts::distances(self, context)?,
            maps::comparison(self),
        ];
        let mut figures: Vec<Figure> = all.into_iter().flatten().collect();
        for left_out in
            approximate(&self.model.approximations(), self.lang).into_iter().chain(self.left_out())
        {
            let space = self.lang.pick(" ", "");
            figures
                .iter_mut()
                .for_each(|figure| figure.caption = format!("{left_out}{space}{}", figure.caption));
        }
        Ok(figures)
    }
}

/// Fills in the figures' PNGs. Returns a warning if some of their characters could not be drawn.
pub fn render(figures: &mut [Figure], lang: crate::Lang, context: &Context) -> Result<Option<String>> {
    let fonts = fonts::Fonts::for_letters(figures.iter().flat_map(|figure| figure.letters.chars()));
    let mut largest_first: Vec<&mut Figure> = figures.iter_mut().collect();
    largest_first.sort_by_key(|figure| std::cmp::Reverse(figure.svg.len()));
    context.for_each(largest_first.into_iter(), |figure| figure.png = fonts.png(&figure.svg))?;
    Ok((!fonts.missing.is_empty()).then(|| {
        say!(
            lang,
            "No installed font has {}, so the PNG figures show boxes there. Install Noto Sans CJK (the package \
             fonts-noto-cjk on Debian and Ubuntu, google-noto-sans-cjk-fonts on Fedora), and run this again.",
            "没有字体包含 {} 等字符，PNG 图中将显示为方框。请安装 Noto Sans CJK（Debian、Ubuntu 的软件包为 fonts-noto-cjk，\
             Fedora 为 google-noto-sans-cjk-fonts）后重新运行。",
            some_of(fonts.missing.iter().take(4), lang)
        )
    }))
}
