//! What the words in headers and margins mean.

const ID_WORDS: &[&str] = &[
    "id",
    "ids",
    "uid",
    "uuid",
    "code",
    "name",
    "names",
    "key",
    "index",
    "idx",
    "identifier",
    "rowname",
    "rownames",
    "rowid",
    "sampleid",
    "userid",
    "nom",
    "nr",
    "no",
];
/// These head IDs alone or before "number", but measurements in "sample weight".
const ID_NOUNS: &[&str] = &[
    "row",
    "sample",
    "subject",
    "patient",
    "participant",
    "respondent",
    "case",
    "obs",
    "observation",
    "record",
    "serial",
    "date",
    "timestamp",
    "样本",
    "样品",
    "日期",
];
const ID_ENDINGS: &[&str] = &[
    "编号",
    "序号",
    "代码",
    "学号",
    "编码",
    "工号",
    "账号",
    "卡号",
    "单号",
    "证号",
    "考号",
    "样本号",
    "样品号",
    "名称",
    "姓名",
    "編號",
    "序號",
    "代碼",
    "學號",
];
const CATEGORY_WORDS: &[&str] = &[
    "year", "yr", "date", "class", "label", "category", "group", "cluster", "target", "type", "zip",
    "zipcode", "postcode", "code", "id", "année", "annee", "jahr", "año", "classe", "年",
];
const CATEGORY_ENDINGS: &[&str] =
    &["年份", "日期", "年度", "类别", "类型", "分类", "分组", "组别", "标签", "班级", "邮编"];
const TOTALS: &[&str] = &[
    "total",
    "totals",
    "grandtotal",
    "subtotal",
    "sum",
    "totaal",
    "totale",
    "totaux",
    "totalgénéral",
    "totalgeneral",
    "summe",
    "gesamt",
    "insgesamt",
    "gesamtergebnis",
    "итого",
    "всего",
    "合计",
    "总计",
    "小计",
    "总和",
    "共计",
    "汇总",
    "合計",
    "總計",
    "総計",
    "小計",
    "합계",
];
const AVERAGES: &[&str] =
    &["mean", "average", "avg", "moyenne", "mittelwert", "平均", "平均值", "平均数", "均值"];
const NOTE_OPENINGS: &[&str] = &[
    "note",
    "source",
    "quelle",
    "copyright",
    "©",
    "(c)",
    "* ",
    "# ",
    "```",
    "注",
    "备注",
    "说明",
    "数据来源",
    "资料来源",
];

/// The lower-case words of a header, cut at punctuation, at camelCase, and where the script changes.
fn words(header: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut before = ' ';
    for c in header.chars() {
        if before.is_lowercase() && c.is_uppercase() || before > '\u{2e80}' && c.is_ascii() {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
        before = c;
    }
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

fn among(word: &str, list: &[&str]) -> bool {
    list.contains(&word)
}

/// Whether a header says that its column identifies the rows.
pub fn heads_ids(header: &str) -> bool {
    let words = words(header);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let by_words = match words[..] {
        [] => matches!(header, "" | "#" | "№"),
        // What pandas and R call a column that had no header.
        ["unnamed", _] | ["id", ..] => true,
        ["1"] => header == "...1",
        // NO is nitric oxide, and a price index is a measurement.
        ["no"] => header != "NO",
        [only] => among(only, ID_WORDS) || among(only, ID_NOUNS),
        [noun, "number" | "num" | "index"] => among(noun, ID_NOUNS) || noun == "roll",
        [.., last] => among(last, ID_WORDS) && !matches!(last, "index" | "idx"),
    };
    by_words || ID_ENDINGS.iter().any(|ending| header.ends_with(ending))
}

/// Whether a header names an axis, along which 1, 2, 3, … are measurements.
pub fn heads_an_axis(header: &str) -> bool {
    among(&header.to_lowercase(), &["x", "t", "time"])
}

/// Whether a header says that its numbers are years, codes or classes.
pub fn heads_categories(header: &str) -> bool {
    let words = words(header);
    // "Income per year" and "2017 年" are measurements.
    let measured = words.iter().any(|word| word == "per" || word.starts_with(|c: char| c.is_ascii_digit()));
    let by_words = words.last().is_some_and(|last| among(last, CATEGORY_WORDS)) && !header.contains('/');
    by_words && !measured || CATEGORY_ENDINGS.iter().chain(ID_ENDINGS).any(|ending| header.ends_with(ending))
}

/// Compares a label less case, spaces, punctuation and any bracketed remark: `合 计：` or `Total (n = 12)`.
fn is_label_among(label: &str, list: &[&str]) -> bool {
    // Most labels are IDs, and there may be millions.
    if label.ends_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let stem = label.chars().take_while(|c| !matches!(c, '(' | '（')).filter(|c| c.is_alphanumeric());
    let mut stem = stem.flat_map(char::to_lowercase).peekable();
    let first = stem.peek().copied();
    list.iter().any(|word| word.chars().next() == first && word.chars().eq(stem.clone()))
}

pub fn is_total(label: &str) -> bool {
    is_label_among(label, TOTALS)
}

pub fn is_average(label: &str) -> bool {
    is_label_among(label, AVERAGES)
}

/// Whether a cell reads as a remark rather than as a sample's name.
pub fn is_note(cell: &str) -> bool {
    let lower = cell.to_lowercase();
    NOTE_OPENINGS.iter().any(|opening| lower.starts_with(opening))
        || cell.contains('：')
        || cell.contains(": ")
        || cell.ends_with([':', '。'])
        || cell.split_whitespace().count() > 7
}

/// Whether a cell is a unit of measurement, as in a row below the header.
pub fn is_unit(cell: &str) -> bool {
    const UNITS: &[&str] = &[
        "%", "m", "cm", "mm", "km", "g", "kg", "mg", "t", "s", "ms", "min", "h", "l", "ml", "°c", "℃", "$",
        "€", "usd", "eur", "years", "unit", "units", "元", "万元", "亿元", "人", "万人", "个", "吨", "单位",
    ];
    let bracketed = cell.starts_with(['(', '[', '（']) && cell.ends_with([')', ']', '）']);
    let ratio = cell.starts_with(char::is_alphabetic) && cell.contains('/');
    bracketed || ratio || among(&cell.to_lowercase(), UNITS)
}

/// Whether digits are a code, which a number would not start with 0.
pub fn has_leading_zero(cell: &str) -> bool {
    cell.len() > 1 && cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a cell is a date such as 20010930.
pub fn is_compact_date(cell: &str) -> bool {
    cell.len() == 8
        && cell.parse::<u32>().is_ok_and(|date| {
            is_year(f64::from(date / 10_000))
                && (1..=12).contains(&(date / 100 % 100))
                && (1..=31).contains(&(date % 100))
        })
}

pub fn is_year(value: f64) -> bool {
    value.fract() == 0.0 && (1800.0..=2100.0).contains(&value)
}
