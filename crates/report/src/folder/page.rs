//! `report.html`, which needs no other file.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Report;
use super::listings::{Cell, Listing};
use crate::error::Result;
use crate::figures::escaped;
use crate::words::{approximate, digits, say, some_of};

const REFERENCES: &str = "<li>Tenenbaum, J. B., de Silva, V. and Langford, J. C. (2000). A global geometric framework for \
    nonlinear dimensionality reduction. <i>Science</i> 290, 2319–2323.</li>\n<li>Venna, J. and Kaski, S. (2001). \
    Neighborhood preservation in nonlinear projection methods: an experimental study. <i>ICANN 2001</i>, 485–491.</li>";

pub(super) fn write(report: &Report) -> Result<()> {
    let (lang, findings) = (report.lang(), &report.findings);
    let title = escaped(&say!(lang, "Isomap of {}", "{} 的 Isomap 分析", findings.table.reading.file_name()));
    let mut page = format!(
        "<!doctype html>\n<html lang=\"{}\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n<h1>{title}</h1>\n",
        lang.pick("en", "zh-CN"),
        include_str!("page.css")
    );
    if let Some(left_out) = findings.left_out() {
        let embedding = report.analysis.embedding();
        let rows = (0..embedding.values.nrows()).filter(|&row| embedding.values[[row, 0]].is_nan());
        let names = some_of(rows.map(|row| embedding.id(row)), lang);
        let remedy = findings.remedy().unwrap_or_default();
        page += &format!(
            "<p class=\"notice\">{}</p>\n",
            escaped(&say!(
                lang,
                "{left_out} They are: {names}. {remedy}",
                "{left_out}它们是：{names}。{remedy}"
            ))
        );
    }
    page.extend(
        approximate(&findings.model.approximations(), lang)
            .map(|label| format!("<p class=\"notice\">{label}</p>\n")),
    );
    if let Some(suspicion) = findings.suspicion() {
        let remedy = lang.pick(
            " Drop them with --repair, or choose fewer neighbours with -k auto.",
            "可用 --repair 将其删除，或用 -k auto 选择较小的近邻数。",
        );
        page += &format!("<p class=\"notice\">{suspicion}{remedy}</p>\n");
    }
    let section =
        |english, chinese, body: String| format!("<h2>{}</h2>\n{body}\n", lang.pick(english, chinese));
    let paragraph = |text: String| format!("<p>{}</p>", escaped(&text));
    page += &section("Methods", "方法", paragraph(findings.methods()));
    page += &section("Results", "结果", paragraph(findings.results()));
    for (number, figure) in (1..).zip(&report.figures) {
        let heading = say!(lang, "Figure {number}. {}.", "图 {number}　{}。", escaped(&figure.title));
        page += &format!(
            "<figure><img alt=\"{}\" width=\"{:.0}\" src=\"data:image/png;base64,{}\">\n<figcaption><b>{heading}</b> {}</figcaption></figure>\n",
            escaped(&figure.title),
            1.9 * figure.width,
            STANDARD.encode(&figure.png),
            escaped(&figure.caption)
        );
    }
    let mut eigenvalues = report.findings.eigenvalues();
    eigenvalues.rows.truncate(findings.profile.eigenvalues.len());
    page += &section("Metrics", "评价指标", table(&report.findings.metrics()));
    page += &section("Leading eigenvalues", "主要特征值", table(&eigenvalues));
    page += &section("Parameters", "参数", table(&report.parameters()));
    let workbook = report.stamp.workbook();
    let files = say!(
        lang,
        "The coordinates and all tables are in {workbook}. To repeat the run, use \
         “geodesica report --settings repro_inputs/settings.json”, or “python repro_isomap_isomap.py”.",
        "坐标及全部表格见 {workbook}。复现本次分析可运行“geodesica report --settings repro_inputs/settings.json”\
         或“python repro_isomap_isomap.py”。"
    );
    page += &section("Files", "文件", paragraph(files));
    page += &section("References", "参考文献", format!("<ul>{REFERENCES}</ul>"));
    report.save("report.html", page.as_bytes())
}

fn table(listing: &Listing) -> String {
    let cell = |cell: &Cell| match *cell {
        Cell::Empty => "<td>–</td>".into(),
        Cell::Number(number) if number.fract() == 0.0 && number.abs() < 1e9 => format!("<td>{number}</td>"),
        Cell::Number(number) => format!("<td>{}</td>", digits(number, 4)),
        Cell::Share(share) => format!("<td>{:.2}%</td>", 100.0 * share),
        Cell::Text(ref text) => format!("<td>{}</td>", escaped(text)),
    };
    let headers: String = listing.headers.iter().map(|header| format!("<th>{header}</th>")).collect();
    let rows =
        listing.rows.iter().map(|row| format!("<tr>{}</tr>\n", row.iter().map(cell).collect::<String>()));
    format!("<table>\n<tr>{headers}</tr>\n{}</table>", rows.collect::<String>())
}
