//! The figures in which each sample is a mark.

use ndarray::ArrayView2;

use super::canvas::{Anchor, Canvas, Color, Point};
use super::coloring::Coloring;
use super::frame::{Frame, MARGINS, Span};
use super::{Figure, names, solid};
use crate::findings::Findings;
use crate::words::say;

/// More marks or links than these would only hide one another, and make the SVG too large to open.
const MOST_MARKS: usize = 20_000;
const MOST_LINKS: usize = 30_000;

const CORNER: Point = [MARGINS[0], 10.0];
const WIDTH: f64 = 300.0;
const DIMS: [&str; 2] = ["Dim1", "Dim2"];

pub(super) fn shown<'a>(findings: &'a Findings) -> &'a [usize] {
    &findings.embedded[..findings.embedded.len().min(MOST_MARKS)]
}

fn thinned(findings: &Findings) -> String {
    let count = findings.embedded.len();
    let words = say!(
        findings.lang,
        " A random {MOST_MARKS} of the {count} samples are drawn.",
        "图中随机显示 {count} 个样本中的 {MOST_MARKS} 个。"
    );
    if count > MOST_MARKS { words } else { String::new() }
}

fn point(coordinates: ArrayView2<f64>, row: usize) -> Point {
    [coordinates[[row, 0]], coordinates.get((row, 1)).copied().unwrap_or(0.0)]
}

pub(super) fn points(coordinates: ArrayView2<f64>, rows: &[usize]) -> Vec<Point> {
    rows.iter().map(|&row| point(coordinates, row)).collect()
}

/// The radius at which this many marks cover about a sixth of a panel.
pub(super) fn radius(count: usize, [width, height]: Point) -> f64 {
    (0.05 * width * height / count as f64).sqrt().clamp(0.45, 2.6)
}

/// Draws marks for `rows`, and returns their places and their radius.
pub(super) fn scatter(
    canvas: &mut Canvas,
    frame: &Frame,
    points: &[Point],
    rows: &[usize],
    coloring: &Coloring,
) -> (Vec<Point>, f64) {
    let (places, radius): (Vec<Point>, _) =
        (points.iter().map(|&point| frame.place(point)).collect(), radius(rows.len(), frame.size));
    canvas.marks(places.iter().copied().zip(rows.iter().map(|&row| coloring.marks[row])), radius, 0.9);
    (places, radius)
}

/// Draws the key beside the last frame, and returns the size of the page.
fn finish(canvas: &mut Canvas, frame: &Frame, coloring: &Coloring) -> Point {
    let [right, bottom] = coloring.draw_key(canvas, [frame.end()[0] + 12.0, frame.corner[1]], frame.size[1]);
    [right, bottom.max(frame.end()[1] + MARGINS[1])]
}

pub fn embedding(findings: &Findings) -> Option<Figure> {
    if findings.dimensions() < 2 {
        return None;
    }
    let (lang, rows, mut canvas) = (findings.lang, shown(findings), Canvas::default());
    let coloring = Coloring::asked(findings).unwrap_or_else(|| Coloring::plain(findings.rows.len()));
    let points = points(findings.model.coordinates(), rows);
    let is_named = findings.table.id_name.is_some() && rows.len() <= 300 || rows.len() <= 50;
    let frame = Frame::equal(CORNER, WIDTH, [if is_named { 170.0 } else { 110.0 }, WIDTH], &points);
    frame.draw(&mut canvas, DIMS);
    let (places, radius) = scatter(&mut canvas, &frame, &points, rows, &coloring);
    let mut caption = say!(
        lang,
        "The first two Isomap coordinates, on equal scales.",
        "Isomap 嵌入的前两个维度，两轴比例相同。"
    );
    if is_named
        && names::draw(&mut canvas, &frame, &places, radius, rows.iter().map(|&row| findings.id(row)))
            < rows.len()
    {
        caption += lang.pick(" Samples are named where there is room.", "样本名称仅在空间允许处标出。");
    }
    let size = finish(&mut canvas, &frame, &coloring);
    Some(Figure::new(
        "embedding_2d",
        lang.pick("Embedding", "二维嵌入"),
        caption + &thinned(findings),
        canvas,
        size,
    ))
}

pub fn graph(findings: &Findings) -> Figure {
    let (lang, rows, mut canvas) = (findings.lang, shown(findings), Canvas::default());
    let (coordinates, graph) = (findings.model.coordinates(), findings.model.graph());
    let points = points(coordinates, rows);
    let frame = Frame::equal(CORNER, WIDTH, [110.0, WIDTH], &points);
    frame.draw(&mut canvas, [DIMS[0], if findings.dimensions() > 1 { DIMS[1] } else { "" }]);
    let drawn = |edge: geodesica::Edge| [edge.from, edge.to].map(|row| frame.place(point(coordinates, row)));
    let mut links: Vec<[Point; 2]> = graph.edges().map(drawn).filter(|link| link[0][0].is_finite()).collect();
    let count = links.len();
    let mut caption = say!(
        lang,
        "The {count} links of the neighbour graph, over the embedding. Long links join samples that are neighbours in the \
         input but not in these two dimensions.",
        "叠加在嵌入上的邻接图（{count} 条边）。较长的边表示两样本在原空间相邻，但在这两个维度上相距较远。"
    );
    if count > MOST_LINKS {
        let length = |[[x, y], [u, v]]: &[Point; 2]| (x - u).hypot(y - v);
        links.select_nth_unstable_by(MOST_LINKS, |a, b| length(b).total_cmp(&length(a)));
        links.truncate(MOST_LINKS);
        caption += &say!(lang, " The longest {MOST_LINKS} are drawn.", "图中显示最长的 {MOST_LINKS} 条。");
    }
    canvas.lines(&links, Color([0x99, 0x99, 0x99]), if links.len() > 1000 { 0.2 } else { 0.45 });
    let suspects = &findings.short_circuits.links;
    if !suspects.is_empty() {
        let some = suspects.iter().step_by(suspects.len().div_ceil(MOST_LINKS / 10)).copied().map(drawn);
        let width = if suspects.len() > 100 { 0.24 } else { 0.7 };
        canvas.lines(
            &some.filter(|link| link[0][0].is_finite()).collect::<Vec<_>>(),
            Color([0xd7, 0x19, 0x1c]),
            width,
        );
        let count = suspects.len();
        caption += &match findings.model.params().repair {
            true => say!(
                lang,
                " Red marks the {count} that were dropped as short circuits.",
                "红色为已作为短路边删除的 {count} 条。"
            ),
            false => say!(
                lang,
                " Red marks the {count} that seem to be short circuits.",
                "红色为 {count} 条疑似短路边。"
            ),
        };
    }
    let coloring = Coloring::asked(findings).unwrap_or_else(|| Coloring::plain(findings.rows.len()));
    let marks = points.iter().zip(rows).map(|(&point, &row)| (frame.place(point), coloring.marks[row]));
    canvas.marks(marks, 0.65 * radius(rows.len(), frame.size), 1.0);
    let size = finish(&mut canvas, &frame, &coloring);
    Figure::new(
        "neighbor_graph",
        lang.pick("Neighbour graph", "邻接图"),
        caption + &thinned(findings),
        canvas,
        size,
    )
}

pub fn comparison(findings: &Findings) -> Option<Figure> {
    const SIDE: f64 = 122.0;
    let (lang, rows, mut canvas) = (findings.lang, shown(findings), Canvas::default());
    let (pca, coordinates, table) = (findings.pca.as_ref()?, findings.model.coordinates(), findings.table);
    let coloring = Coloring::asked(findings)
        .unwrap_or_else(|| Coloring::by_values(DIMS[0], &coordinates.column(0).to_vec()));
    let corner = |panel: f64| [MARGINS[0] + panel * (SIDE + MARGINS[0]), 22.0];
    let panel = |canvas: &mut Canvas, at: f64, points: &[Point], names: [&str; 2], equal: bool| {
        // An unrolled sheet is often long.
        let [x, y] = [0, 1].map(|axis| Span::of(points.iter().map(|point| point[axis])).size());
        let width = if at == 2.0 { SIDE * (x / y).clamp(1.0, 1.5) } else { SIDE };
        let mut frame = Frame::equal(corner(at), width, [SIDE; 2], points);
        if !equal {
            frame.spans = [0, 1].map(|axis| Span::of(points.iter().map(|point| point[axis])).padded());
        }
        frame.draw(canvas, names);
        scatter(canvas, &frame, points, rows, &coloring);
        frame
    };
    let in_table: Vec<usize> = rows.iter().map(|&row| findings.rows[row]).collect();
    let name = |column: usize| table.feature_names.get(column).map_or("", String::as_str);
    let input = if table.values.ncols() == 3 {
        let samples = in_table
            .iter()
            .zip(rows)
            .map(|(&at, &row)| ([0, 1, 2].map(|j| table.values[[at, j]]), coloring.marks[row]));
        solid::draw(
            &mut canvas,
            [corner(0.0)[0] - 32.0, 20.0],
            SIDE + 22.0,
            samples.collect(),
            [0, 1, 2].map(name),
        );
        lang.pick("the input", "原始数据")
    } else {
        panel(&mut canvas, 0.0, &points(table.values.view(), &in_table), [name(0), name(1)], false);
        if table.values.ncols() > 3 {
            lang.pick("the input's first two features", "原始数据的前两个特征")
        } else {
            lang.pick("the input", "原始数据")
        }
    };
    panel(&mut canvas, 1.0, &points(pca.view(), rows), ["PC1", "PC2"], true);
    let last = panel(&mut canvas, 2.0, &points(coordinates, rows), DIMS, true);
    for (at, title) in [(0.0, lang.pick("(a) Input", "(a) 原始数据")), (1.0, "(b) PCA"), (2.0, "(c) Isomap")]
    {
        canvas.text([corner(at)[0] - 20.0, 9.0], title, 9.0, Anchor::Start);
    }
    let size = finish(&mut canvas, &last, &coloring);
    let caption = say!(
        lang,
        "The samples in (a) {input}, (b) the first two principal components and (c) the Isomap embedding. Each has the \
         same colour in all three.",
        "样本在 (a) {input}、(b) 前两个主成分和 (c) Isomap 嵌入中的位置。同一样本在三图中颜色相同。"
    );
    let title = lang.pick("Input, PCA and Isomap", "原始数据、PCA 与 Isomap");
    Some(Figure::new("input_pca_isomap", title, caption + &thinned(findings), canvas, size))
}
