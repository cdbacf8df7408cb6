//! An SVG chart of how many times as fast Stoa is as its peers.
//!
//! It has no background, and only colours that read on both white and black.

use race::duration;

use crate::summary::{Comparison, Summary};

const TEXT: &str = "#768390";
const AHEAD: &str = "#2a9d8f";
const BEHIND: &str = "#e76f51";

const WIDTH: f64 = 840.0;
const TOP: f64 = 52.0;
const HEADING: f64 = 38.0;
const ROW: f64 = 21.0;
const AXIS: f64 = 20.0;
/// Where the bars may be.
const PLOT: [f64; 2] = [180.0, 556.0];
/// The ends of the logarithmic axis. A bar that would pass one stops there.
const RATIOS: [f64; 2] = [0.125, 32.0];

pub fn draw(summary: &Summary) -> String {
    let sections = [
        ("Tuned code, against the fastest of five peers", summary.against_peers()),
        ("Adding and removing components, against sparse sets", summary.against_sparse_sets()),
        (
            "Everyday code, against hecs's fastest way, in the worst of three release profiles",
            summary.everyday_at_worst(),
        ),
    ];
    let mut parts = vec![
        "<title>Stoa against its peers</title>".into(),
        text(8.0, 24.0, r#"font-size="17" font-weight="600""#, "Stoa against its peers"),
        text(8.0, 44.0, "", "The peer's median time divided by Stoa's, on a logarithmic scale. Right of 1× is faster."),
    ];
    let mut height = TOP;
    for (title, rows) in sections.iter().filter(|(_, rows)| !rows.is_empty()) {
        parts.extend(section(title, rows, height + HEADING));
        height += HEADING + ROW * rows.len() as f64 + AXIS;
    }
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" role="img"
  font-family="-apple-system, 'Segoe UI', Helvetica, Arial, sans-serif" font-size="13" fill="{TEXT}">
{}
</svg>
"#,
        parts.join("\n")
    )
}

fn section(title: &str, rows: &[Comparison], top: f64) -> Vec<String> {
    let bottom = top + ROW * rows.len() as f64;
    let mut parts = vec![
        text(8.0, top - 8.0, r#"font-weight="600""#, title),
        text(680.0, top - 8.0, r#"text-anchor="end" font-weight="600""#, "Stoa"),
        text(750.0, top - 8.0, r#"text-anchor="end" font-weight="600""#, "Peer"),
    ];
    for ratio in [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0] {
        let (x, opacity) = (x_of(ratio), if ratio == 1.0 { 0.9 } else { 0.2 });
        parts.push(format!(r#"<path d="M{x:.1} {top}V{bottom}" stroke="{TEXT}" stroke-opacity="{opacity}"/>"#));
        parts.push(text(x, bottom + 15.0, r#"text-anchor="middle" font-size="12""#, &format!("{ratio}×")));
    }
    parts.extend(rows.iter().enumerate().flat_map(|(index, comparison)| row(comparison, top + ROW * index as f64)));
    parts
}

fn row(comparison: &Comparison, top: f64) -> [String; 6] {
    let (ratio, baseline) = (comparison.ratio(), top + 15.0);
    let colour = if ratio >= 1.0 { AHEAD } else { BEHIND };
    let (left, right) = (x_of(ratio.min(1.0)), x_of(ratio.max(1.0)));
    let decimals = usize::from(ratio < 10.0) + usize::from(ratio < 2.0);
    [
        text(8.0, baseline, "", &comparison.name),
        format!(
            r#"<rect x="{left:.1}" y="{}" width="{:.1}" height="13" rx="2" fill="{colour}"/>"#,
            top + 4.0,
            right - left
        ),
        text(right + 6.0, baseline, &format!(r#"font-weight="600" fill="{colour}""#), &format!("{ratio:.decimals$}×")),
        text(680.0, baseline, r#"text-anchor="end""#, &duration(comparison.ours)),
        text(750.0, baseline, r#"text-anchor="end""#, &duration(comparison.theirs)),
        text(762.0, baseline, "", &comparison.peer),
    ]
}

fn x_of(ratio: f64) -> f64 {
    let ([low, high], [left, right]) = (RATIOS, PLOT);
    left + (right - left) * (ratio.clamp(low, high) / low).log(high / low)
}

fn text(x: f64, y: f64, style: &str, content: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y}" {style}>{content}</text>"#)
}
