//! The paragraphs of a paper, filled in with one run's settings and numbers.

use geodesica::{Metric, Neighborhood, Note, Remedy};
use geodesica_tables::Remark;

use super::{digits, say, some_of};
use crate::findings::{Findings, TRUST_NEIGHBORS};

impl Findings<'_> {
    /// How many samples have no coordinates, and why. It heads the report and each caption.
    pub fn left_out(&self) -> Option<String> {
        let (total, fitted, embedded) = (self.table.values.nrows(), self.rows.len(), self.embedded.len());
        let reasons = [
            (
                fitted - embedded,
                self.lang.pick("outside the largest connected component", "不在最大连通分量内"),
            ),
            (total - fitted, self.lang.pick("with missing values", "含缺失值")),
        ];
        let reasons = reasons.into_iter().filter(|reason| reason.0 > 0);
        let reasons = some_of(
            reasons.map(|(count, why)| say!(self.lang, "{count} {why}", "{count} 个{why}")),
            self.lang,
        );
        let count = total - embedded;
        (count > 0).then(|| {
            say!(
                self.lang,
                "{count} of {total} samples were left out ({reasons}).",
                "{total} 个样本中有 {count} 个未纳入嵌入（{reasons}）。"
            )
        })
    }

    /// What would connect a graph that is in pieces.
    pub fn remedy(&self) -> Option<String> {
        self.model.notes().into_iter().find_map(|note| match note {
            Note::LeftOut(split) => Some(match split.remedy {
                Remedy::Neighbors(k) => {
                    say!(self.lang, "k = {k} would connect the graph.", "取 k = {k} 可使邻接图连通。")
                }
                Remedy::Radius(r) => {
                    say!(self.lang, "A radius of {r} would connect the graph.", "半径取 {r} 可使邻接图连通。")
                }
                _ => say!(
                    self.lang,
                    "The pieces are far apart, and best analysed separately.",
                    "各分量相距很远，宜分别分析。"
                ),
            }),
            _ => None,
        })
    }

    /// The methods paragraph.
    pub fn methods(&self) -> String {
        let (lang, params) = (self.lang, self.model.params());
        let (total, features) = self.table.values.dim();
        let version = env!("CARGO_PKG_VERSION");
        let data = match params.metric {
            Metric::Precomputed => {
                say!(lang, "the distances between {total} samples", " {total} 个样本间的距离")
            }
            _ => {
                say!(lang, "{total} samples with {features} features", " {total} 个样本的 {features} 个特征")
            }
        };
        let mut text = vec![say!(
            lang,
            "We applied Isomap (Tenenbaum et al., 2000), as implemented in geodesica {version}, to {data}.",
            "采用等距特征映射（Isomap；Tenenbaum 等，2000）对{data}进行非线性降维，计算使用 geodesica {version}。"
        )];
        text.extend(self.table.reading.remarks.iter().filter_map(|remark| match remark {
            Remark::RowsDropped(rows) => Some(say!(
                lang,
                "Samples with missing values (n = {}) were excluded.",
                "剔除了 {} 个含缺失值的样本。",
                rows.len()
            )),
            Remark::ColumnsDropped(names) => Some(say!(
                lang,
                "A further {} features had missing values and were excluded.",
                "另有 {} 个特征因含缺失值而被剔除。",
                names.len()
            )),
            Remark::MediansFilled { cells } => Some(say!(
                lang,
                "Missing values (n = {cells}) were replaced by their feature's median.",
                "{cells} 个缺失值以所在特征的中位数填补。"
            )),
            _ => None,
        }));
        if params.metric != Metric::Precomputed {
            text.push(match params.standardize {
                true => say!(
                    lang,
                    "Each feature was standardised to mean 0 and standard deviation 1.",
                    "各特征均标准化为均值 0、标准差 1。"
                ),
                false => say!(lang, "The features were not standardised.", "特征未作标准化。"),
            });
        }
        let metric = self.metric_name();
        text.push(match self.model.graph().neighborhood() {
            Neighborhood::Nearest(k) => say!(
                lang,
                "Each sample was linked to its {k} nearest neighbours by {metric} distance, and to any tied with the last.",
                "按{metric}距离将每个样本与其 {k} 个最近邻（含距离并列者）相连，构成邻接图。"
            ),
            Neighborhood::Within(radius) => say!(
                lang,
                "Each sample was linked to all others whose {metric} distance from it was at most {radius}.",
                "将{metric}距离不超过 {radius} 的样本相连，构成邻接图。"
            ),
        });
        let (pieces, embedded) = (self.model.graph().piece_sizes().len(), self.embedded.len());
        text.extend(self.model.notes().iter().filter_map(|note| match note {
            Note::LeftOut(_) => Some(say!(
                lang,
                "The graph had {pieces} connected components, of which only the largest ({embedded} samples) was embedded.",
                "邻接图有 {pieces} 个连通分量，仅嵌入其中最大者（{embedded} 个样本）。"
            )),
            Note::Bridged(_) => Some(say!(
                lang,
                "Its {pieces} connected components were joined by a minimum spanning tree of their closest pairs.",
                "邻接图的 {pieces} 个连通分量按最近样本对的最小生成树相连。"
            )),
            _ => None,
        }));
        let dimensions = self.dimensions();
        text.push(say!(
            lang,
            "Geodesic distances were taken as shortest paths in this graph, and classical multidimensional scaling of them \
             gave a {dimensions}-dimensional embedding. We assessed it by residual variance (one minus the squared \
             correlation of geodesic and embedded distances), by stress (the root of their summed squared differences over \
             the summed squared geodesic distances), and by trustworthiness and continuity at {TRUST_NEIGHBORS} neighbours \
             (Venna and Kaski, 2001).",
            "以图上的最短路径作为测地距离，再用经典多维尺度分析（MDS）得到 {dimensions} 维嵌入。嵌入质量用残差方差（1 减去测地距离与\
             嵌入距离的相关系数的平方）、应力（两者之差的平方和与测地距离平方和之比的平方根）以及 {TRUST_NEIGHBORS} 近邻的可信度和\
             连续性（Venna 和 Kaski，2001）评价。"
        ));
        text.join(lang.pick(" ", ""))
    }

    /// The results paragraph.
    pub fn results(&self) -> String {
        let (lang, dimensions) = (self.lang, self.dimensions());
        let undefined = lang.pick("undefined", "无定义");
        let small = |value: Option<f64>| value.map_or(undefined.into(), |value| digits(value, 3));
        let near_one = |value: Option<f64>| value.map_or(undefined.into(), |value| format!("{value:.4}"));
        let mut text = vec![self.left_out().unwrap_or_else(|| {
            say!(lang, "All {} samples were embedded.", "全部 {} 个样本均已嵌入。", self.embedded.len())
        })];
        text.push(say!(
            lang,
            "The {dimensions}-dimensional embedding had a residual variance of {} and a stress of {}; \
             its trustworthiness was {} and its continuity {}.",
            "{dimensions} 维嵌入的残差方差为 {}，应力为 {}，可信度为 {}，连续性为 {}。",
            small(self.quality.residual_variance),
            small(self.quality.stress),
            near_one(self.trust.trustworthiness),
            near_one(self.trust.continuity),
        ));
        if let Some(rows) = self.quality.sampled.map(|sampled| sampled.rows).or(self.trust.sampled_rows) {
            text.push(say!(
                lang,
                "These are estimates from {rows} random samples.",
                "以上为基于 {rows} 个随机样本的估计值。"
            ));
        }
        let share = 100.0 * self.spectrum.shares.iter().take(dimensions).sum::<f64>();
        text.extend((share > 0.0).then(|| match self.spectrum.is_whole {
            true => say!(
                lang,
                "It accounted for {share:.1}% of the sum of the positive eigenvalues.",
                "所取维度占正特征值之和的 {share:.1}%。"
            ),
            false => say!(
                lang,
                "It accounted for {share:.1}% of the sum of the squared eigenvalues.",
                "所取维度占特征值平方和的 {share:.1}%。"
            ),
        }));
        let asked = self.model.coordinates().ncols();
        text.extend((self.model.embedding().axes() < asked).then(|| {
            say!(
                lang,
                "Only {} of the {asked} dimensions asked for had a positive eigenvalue.",
                "所设的 {asked} 个维度中只有 {} 个的特征值为正。",
                self.model.embedding().axes()
            )
        }));
        text.join(lang.pick(" ", ""))
    }

    fn metric_name(&self) -> String {
        let (english, chinese) = match &self.model.params().metric {
            Metric::Minkowski { p, weights } => {
                let weighted = if weights.is_some() { self.lang.pick("weighted ", "加权") } else { "" };
                return say!(
                    self.lang,
                    "{weighted}Minkowski (p = {p:?})",
                    "{weighted}闵可夫斯基（p = {p:?}）"
                );
            }
            Metric::Euclidean => ("Euclidean", "欧氏"),
            Metric::SqEuclidean => ("squared Euclidean", "平方欧氏"),
            Metric::Manhattan => ("Manhattan", "曼哈顿"),
            Metric::Chebyshev => ("Chebyshev", "切比雪夫"),
            Metric::Cosine => ("cosine", "余弦"),
            Metric::Angular => ("angular", "夹角"),
            Metric::Correlation => ("correlation", "相关"),
            Metric::Hamming => ("Hamming", "汉明"),
            Metric::Jaccard => ("Jaccard", "杰卡德"),
            Metric::BrayCurtis => ("Bray–Curtis", " Bray–Curtis "),
            Metric::Canberra => ("Canberra", "堪培拉"),
            Metric::Haversine => ("great-circle", "大圆"),
            Metric::Mahalanobis { .. } => ("Mahalanobis", "马氏"),
            Metric::SEuclidean { .. } => ("standardised Euclidean", "标准化欧氏"),
            Metric::Precomputed => ("given", "给定的"),
        };
        self.lang.pick(english, chinese).into()
    }
}
